"""The `sources` section of cluster.yaml."""

from typing import Literal

from pydantic import Field

from topogitops.model.names import SourceName
from topogitops.model.settings import Selection, Settings


class IbnetdiscoverSource(Settings):
    """One InfiniBand subnet, as ibnetdiscover prints it."""

    name: SourceName = Field(description="Names the source's folder under snapshots/, and --from NAME=PATH.")
    kind: Literal["ibnetdiscover"]
    command: tuple[str, ...] = Field(
        default=(), description="What `discover` runs when it gets no --from: a list of arguments, with no shell."
    )
    timeout: float = Field(default=300, gt=0, le=86_400, description="Seconds that the command may take.")
    adapters: Selection = Field(
        default=Selection(), description="Adapters that count, by name (mlx5_0), by host and name, or by GUID."
    )
    switches: Selection = Field(default=Selection(), description="Switches that count, by name or by GUID.")


Source = IbnetdiscoverSource
