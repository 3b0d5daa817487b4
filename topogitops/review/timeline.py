"""One device's states over time, and how each differs from the one before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from topogitops.model.names import NO_TOPOLOGY, in_order
from topogitops.review import plain


class Commit(NamedTuple):
    id: str
    date: str
    subject: str


class Plug(NamedTuple):
    guid: str
    far_end: str
    rate: str


@dataclass(frozen=True)
class State:
    name: str
    status: Literal["present", "missing", "retired", "absent"] = "absent"
    tiers: tuple[str, ...] = ()
    domain: str | None = None
    guids: tuple[str, ...] = ()  # of a switch
    plugs: dict[str, Plug] = field(default_factory=dict)  # by adapter or port

    @property
    def is_listed(self) -> bool:
        return self.status in ("present", "missing")

    @property
    def place(self) -> str:
        return " / ".join(self.tiers) or NO_TOPOLOGY


class Event(NamedTuple):
    commit: Commit
    state: State
    changes: list[str]


def differences(old: State, new: State) -> Iterator[str]:
    if not new.is_listed:
        if old.status != new.status:
            yield "retired" if new.status == "retired" else "removed"
        return
    if not old.is_listed:
        yield f"added, in {new.place}" + (f" and NVLink domain {new.domain}" if new.domain else "")
        return
    if old.name != new.name:
        yield f"renamed from {old.name}"
    if old.status != new.status:
        yield "went missing" if new.status == "missing" else "came back"
    if old.tiers != new.tiers:
        yield f"now in {new.place}, after {old.place}"
    if old.domain != new.domain:
        yield f"now in NVLink domain {new.domain}" if new.domain else f"left NVLink domain {old.domain}"
    if old.guids and new.guids and old.guids != new.guids:
        yield f"replaced: GUID {', '.join(old.guids)} is now {', '.join(new.guids)}"
    if old.status == new.status and old.tiers[:1] == new.tiers[:1]:
        yield from _plug_differences(old.plugs, new.plugs)


def _plug_differences(old: dict[str, Plug], new: dict[str, Plug]) -> Iterator[str]:
    for name in in_order(old.keys() | new.keys()):
        was, now = old.get(name), new.get(name)
        if was and now:
            if was.guid != now.guid:
                yield f"{name}: adapter replaced"
            if was.far_end != now.far_end:
                yield f"{name}: now cabled to {now.far_end}, after {was.far_end}"
            if was.rate != now.rate:
                yield f"{name}: now {now.rate}, after {was.rate}"
        elif was:
            yield f"{name}: lost its cable to {was.far_end}"
        elif now:
            yield f"{name}: cabled to {now.far_end}"


def as_text(events: Sequence[Event]) -> str:
    lines = (f"{each.commit.id[:10]}  {each.commit.date[:10]}  {change}" for each in events for change in each.changes)
    return "\n".join(map(plain.line, lines))


def as_json(events: Sequence[Event]) -> dict[str, Any]:
    return {
        "events": [
            {
                "commit": commit.id,
                "date": commit.date,
                "subject": commit.subject,
                "name": state.name,
                "status": state.status,
                "tiers": state.tiers,
                "domain": state.domain,
                "changes": changes,
            }
            for commit, state, changes in events
        ]
    }
