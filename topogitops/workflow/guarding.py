"""Holds a discovery against its guards."""

import logging
from collections.abc import Collection, Sequence

from topogitops.model.errors import Problem, RefusedError
from topogitops.review import guards
from topogitops.review.diff import Diff
from topogitops.workflow.build import Build

log = logging.getLogger("topogitops")


class GuardError(RefusedError):
    def __init__(self, refused: Sequence[tuple[Diff, guards.Refusal]], given: Collection[str]) -> None:
        self.diffs = [diff for diff, _ in refused]
        mismatch = "The ID that was given is for another change. " if given else ""
        accept = " ".join(f"--accept {refusal.id}" for _, refusal in refused)
        cure = f"Nothing was written. {mismatch}If the scan was partial, repeat it. If this is real, add: {accept}"
        super().__init__(
            *(Problem(f"{diff.cluster}: refused: {reason}", cure) for diff, each in refused for reason in each.reasons)
        )


def refusal_of(
    build: Build, accepted: Collection[str], proposed: Collection[guards.Step] = ()
) -> guards.Refusal | None:
    """`proposed` are the steps of an open pull request, which passed or were accepted when it was made."""
    pairing = build.diff.pairing
    refusal = guards.check(pairing)
    if refusal and proposed and refusal.id not in accepted:
        refusal = guards.check(pairing, proposed)
    if refusal and refusal.id in accepted:
        log.info("%s: accepted %s: %s.", build.cluster.name, refusal.id, refusal.reasons[0])
        return None
    return refusal
