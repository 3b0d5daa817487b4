"""What a reviewer reads on a pull request."""

from collections.abc import Sequence

from topogitops.review.diff import Diff, views


def markdown(diffs: Sequence[Diff]) -> str:
    return views.as_markdown(diffs)
