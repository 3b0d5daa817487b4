"""Says what a long run is at. The command line shows that on a terminal, and nowhere else."""

import logging

log = logging.getLogger("topogitops.progress")


def step(doing: str) -> None:
    log.debug("%s", doing)
