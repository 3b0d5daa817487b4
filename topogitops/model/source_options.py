"""The `sources` section of cluster.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from topogitops.model.cloud_sources import CloudSource
from topogitops.model.node_sources import NodeSource
from topogitops.model.source_base import BaseSource, CablingSource


class IbnetdiscoverSource(CablingSource):
    """One InfiniBand subnet, as ibnetdiscover prints it."""

    kind: Literal["ibnetdiscover"]


class TopographModelSource(BaseSource):
    """A simulation model in Topograph's format."""

    kind: Literal["topograph-model"]


Source = Annotated[IbnetdiscoverSource | TopographModelSource | NodeSource | CloudSource, Field(discriminator="kind")]
