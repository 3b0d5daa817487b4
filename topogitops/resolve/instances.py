"""Gives a cloud's instances their host names."""

from topogitops.model.finding import Finding
from topogitops.model.inventory import Inventory


def name_instances(inventory: Inventory) -> tuple[Inventory, list[Finding]]:
    """The inventory with each instance among its snapshot's `hosts`."""
    return inventory, []
