"""A cloud's machines, before they have a host name."""

from topogitops.model.base import Record


class Instance(Record):
    id: str
