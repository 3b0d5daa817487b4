"""What a site's slurm.conf says that our outputs must agree with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SlurmConf:
    nodes: frozenset[str]
    # The topology that each partition names, if it names one.
    topologies: dict[str, str]
