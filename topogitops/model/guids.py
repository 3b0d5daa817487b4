"""The hardware that each host and group is known to have, present or not. It is the bulky half of the lock."""

from dataclasses import dataclass, field

from pydantic import Field

from topogitops.model.base import Record
from topogitops.model.names import GroupName, HostName
from topogitops.model.snapshot import DeviceId, ShardFile


@dataclass(frozen=True)
class KnownGuids:
    # Host -> adapter GUIDs, one entry per cable, so a card with two cabled ports stands twice.
    adapters: dict[str, list[str]] = field(default_factory=dict)
    # Group, by the name that discovery gave it -> switch GUID -> the switch's name.
    switches: dict[str, dict[str, str]] = field(default_factory=dict)


class HostAdapters(Record):
    host: HostName
    ids: list[DeviceId] = Field(description="One adapter GUID for each cable that the host is known to have.")


class GuidsFile(ShardFile):
    """One shard of the GUIDs that the lock remembers."""

    adapters: list[HostAdapters]
    switches: list[tuple[GroupName, DeviceId, str]] = Field(description="[group, switch GUID, switch name]")
