"""A cloud's machines, before they have a host name."""

from pydantic import Field

from topogitops.model.base import Record
from topogitops.model.lock import MAX_SOURCE_TIERS


class Instance(Record):
    """What an API states about one machine. Each has its whole path, so that pages and hosts' answers simply add up."""

    id: str = Field(min_length=1)
    name: str | None = Field(default=None, description="The name that the API gives it.")
    path: tuple[str, ...] = Field(default=(), max_length=MAX_SOURCE_TIERS, description="Its switches, nearest first.")
    domain: str | None = Field(default=None, description="The physical NVLink domain.")
    clique: str | None = Field(default=None, description="The NVLink partition within that domain.")
    sub_domain: str | None = None
    gpus: int | None = Field(default=None, ge=0)
    tags: dict[str, str] = Field(default={}, description="The tag that names its host.")

    @property
    def has_topology(self) -> bool:
        return bool(self.path or self.domain)
