"""What is inside a host."""

from topogitops.model.base import Record


class Profile(Record):
    """The GPUs and NICs of a host and how they are joined. Identical hosts share one."""

    id: str


class HostHardware(Record):
    """What a source states about the inside of one host."""

    profile: str | None = None
