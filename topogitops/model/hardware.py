"""What is inside a host."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection
from typing import Self

from pydantic import Field, model_validator

from topogitops.model.base import Record
from topogitops.model.names import natural_key

MAX_DEVICES = 256  # GPUs, and NICs, in one host
SELF = "X"
# The codes of nvidia-smi's legend, nearest first.
PCI_PATHS = {
    "PIX": "at most one PCIe bridge",
    "PXB": "several PCIe bridges",
    "PHB": "a PCIe host bridge",
    "NODE": "several host bridges of one NUMA node",
    "SYS": "the link between NUMA nodes",
    "SOC": "the link between CPU sockets",  # older drivers say this for SYS
}
_DISTANCES = {code: rank for rank, code in enumerate(PCI_PATHS)}
_NVLINK = re.compile(r"NV ?([0-9]{1,9})( GB/s)?")


def nvlink_width(code: str) -> int:
    """The links in nvidia-smi's NV18, or the bandwidth in the `NV 150 GB/s` that stands for hwloc's. Else 0."""
    return int(match[1]) if (match := _NVLINK.fullmatch(code)) else 0


def distance(code: str) -> int:
    """Lower is better. A code that we do not know comes last."""
    return -nvlink_width(code) or _DISTANCES.get(code, len(_DISTANCES))


class Gpu(Record):
    to_gpus: list[str] = Field(description="The path to each GPU, in the codes of `nvidia-smi topo -m`.")
    to_nics: list[str] = Field(default=[], description="The path to each NIC.")
    cpus: str | None = Field(default=None, description="Its CPU affinity.")
    numa: str | None = Field(default=None, description="Its NUMA affinity.")
    own_numa: str | None = Field(default=None, description="The NUMA node of its own memory.")


class Nic(Record):
    name: str = Field(description="The RDMA device.")
    interfaces: list[str] = Field(default=[], description="Its network interfaces.")


class Processors(Record):
    packages: int
    numa_nodes: int
    cores: int
    threads: int


class Profile(Record):
    """The GPUs and NICs of a host and how they are joined. Identical hosts share one."""

    id: str = Field(description="A digest of the rest.")
    gpus: list[Gpu] = Field(default=[], max_length=MAX_DEVICES)
    nics: list[Nic] = Field(default=[], max_length=MAX_DEVICES)
    nvswitches: int | None = None
    processors: Processors | None = None

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if any((len(gpu.to_gpus), len(gpu.to_nics)) != (len(self.gpus), len(self.nics)) for gpu in self.gpus):
            raise ValueError("each GPU needs one path to every GPU and every NIC")
        return self

    def identified(self) -> Self:
        digest = hashlib.sha256(self.model_dump_json(exclude={"id"}, exclude_defaults=True).encode()).hexdigest()
        return self.model_copy(update={"id": f"{len(self.gpus)}gpu-{len(self.nics)}nic-{digest[:12]}"})

    def path(self, one: int, other: int) -> str:
        """The worse direction, should the two differ."""
        return max(self.gpus[one].to_gpus[other], self.gpus[other].to_gpus[one], key=distance)

    def nearest_nics(self, cabled: Collection[str] = ()) -> list[int | None]:
        """Each GPU's NIC, by index. Of several equally near, a cabled one wins, and then the one least shared."""
        ranks = [
            [(distance(code), nic.name not in cabled) for code, nic in zip(gpu.to_nics, self.nics, strict=True)]
            for gpu in self.gpus
        ]
        choices = [[nic for nic, rank in enumerate(row) if rank == min(row)] for row in ranks]
        nearest: list[int | None] = [None] * len(self.gpus)
        load: Counter[int] = Counter()
        for gpu in sorted(range(len(choices)), key=lambda gpu: len(choices[gpu])):
            if choices[gpu]:
                nic = nearest[gpu] = min(choices[gpu], key=lambda nic: (load[nic], natural_key(self.nics[nic].name)))
                load[nic] += 1
        return nearest


class FabricState(Record):
    """What some of a host's GPUs say of their NVLink fabric, in nvidia-smi's words."""

    gpus: int = Field(ge=1)
    state: str | None = None
    status: str | None = None
    health: str | None = None
    faults: list[str] = Field(default=[], description="The health rows that report a fault.")


class HostHardware(Record):
    """What a source states about the inside of one host."""

    profile: str | None = None
    product: str | None = Field(default=None, description="The model of its GPUs.")
    fabric: list[FabricState] = Field(default=[])
