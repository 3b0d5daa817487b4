"""Snapshots: what a source saw, before any selection or naming."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from topogitops.model.base import Record

DeviceId = Annotated[str, StringConstraints(min_length=1)]
Port = Annotated[int, Field(ge=0)]

# Cables are tuples because a large cluster has some 400,000 of them.
# (switch port, peer's GUID, peer's port, width and speed such as "4xNDR")
Link = tuple[Port, DeviceId, Port, str]
# The same, and then the description that the peer gives itself.
EdgeCable = tuple[Port, DeviceId, Port, str, str]


class Switch(Record):
    """A switch and its cables. A cable between two switches is kept once, at the end that sorts first."""

    id: DeviceId = Field(description="The node GUID.")
    description: str
    ports: Port
    adapters: list[EdgeCable] = Field(default=[], description="[port, adapter GUID, its port, rate, its description]")
    links: list[Link] = Field(default=[], description="[port, switch GUID, its port, rate]")
    routers: list[EdgeCable] = Field(default=[], description="[port, router GUID, its port, rate, its description]")

    @property
    def cable_count(self) -> int:
        return len(self.adapters) + len(self.links) + len(self.routers)


@dataclass(frozen=True)
class Snapshot:
    switches: dict[str, Switch]

    def guids(self) -> Iterator[str]:
        yield from self.switches
        for switch in self.switches.values():
            yield from (cable[1] for cable in switch.adapters)


class ShardFile(Record):
    """One of the files that share a large set of records between them."""

    format_version: Literal[1]
    shard: int = Field(ge=0, description="This file's number.")
    shards: int = Field(ge=1, le=4096, description="How many files the set has.")


class SnapshotFile(ShardFile):
    """One shard of a source's snapshot."""

    kind: Literal["cabling"]
    switches: list[Switch]
