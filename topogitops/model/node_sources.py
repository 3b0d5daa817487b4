"""The options of the sources that tell what is inside a host."""

from typing import ClassVar, Literal, TypeAlias

from topogitops.model.source_base import BaseSource


class NvidiaSmiSource(BaseSource):
    """Each host's NVLink domain, from nvidia-smi --query-gpu=fabric.clusterUuid,fabric.cliqueId --format=csv."""

    per_host: ClassVar[bool] = True

    kind: Literal["nvidia-smi"]


NodeSource: TypeAlias = NvidiaSmiSource
