"""The `sources` section of cluster.yaml."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from topogitops.model.names import SourceName
from topogitops.model.settings import Selection, Settings


class _Source(Settings):
    # Each capture covers only some hosts, so a host that it lacks is not missing.
    per_host: ClassVar[bool] = False

    name: SourceName = Field(description="Names the source's folder under snapshots/, and --from NAME=PATH.")
    command: tuple[str, ...] = Field(
        default=(), description="What `discover` runs when it gets no --from: a list of arguments, with no shell."
    )
    timeout: float = Field(default=300, gt=0, le=86_400, description="Seconds that the command may take.")


class IbnetdiscoverSource(_Source):
    """One InfiniBand subnet, as ibnetdiscover prints it."""

    kind: Literal["ibnetdiscover"]
    adapters: Selection = Field(
        default=Selection(), description="Adapters that count, by name (mlx5_0), by host and name, or by GUID."
    )
    switches: Selection = Field(default=Selection(), description="Switches that count, by name or by GUID.")


class NvidiaSmiSource(_Source):
    """Each host's NVLink domain, from nvidia-smi --query-gpu=fabric.clusterUuid,fabric.cliqueId --format=csv."""

    per_host: ClassVar[bool] = True

    kind: Literal["nvidia-smi"]


class TopographModelSource(_Source):
    """A simulation model in Topograph's format."""

    kind: Literal["topograph-model"]


Source = Annotated[IbnetdiscoverSource | NvidiaSmiSource | TopographModelSource, Field(discriminator="kind")]
