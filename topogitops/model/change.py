"""One difference between two states of a cluster, in an operator's words."""

from dataclasses import dataclass
from typing import Literal

Risk = Literal["none", "low", "high"]
RISKS: tuple[Risk, ...] = ("none", "low", "high")


@dataclass(frozen=True)
class Change:
    kind: str
    message: str
    hosts: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()  # by the names that an operator knows
    risk: Risk = "none"
    count: int = 1  # of cables or adapters, where it is about several
