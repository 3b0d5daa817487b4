"""The kinds of source that are an API."""

from topogitops.sources.kind import SourceKind

KINDS: dict[str, SourceKind] = {}
