"""The `audit` section of cluster.yaml."""

from topogitops.model.settings import Settings


class Audit(Settings):
    """What `audit` lets pass."""
