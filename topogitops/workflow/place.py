"""The place command."""

from pathlib import Path

from topogitops.model import hostlist
from topogitops.model.errors import InputError, Problem, suggest
from topogitops.model.inventory import Inventory
from topogitops.model.lock import Host
from topogitops.model.names import short_name
from topogitops.placement import plan
from topogitops.workflow.offline import load_inventory


def place(root: Path, cluster: str | None, gpus: int, free: str | None, gpus_per_host: int | None) -> plan.Plan:
    inventory = load_inventory(root, cluster)
    # An empty list is what sinfo prints when nothing is idle.
    hosts = None if free is None else _find_hosts(inventory, free) if free.strip() else []
    return plan.place(inventory, gpus, hosts, gpus_per_host)


def order(root: Path, cluster: str | None, hosts: str) -> plan.Plan:
    inventory = load_inventory(root, cluster)
    return plan.order(inventory, _find_hosts(inventory, hosts))


def _find_hosts(inventory: Inventory, text: str) -> list[Host]:
    try:
        names = hostlist.expand(text)
    except ValueError as error:
        raise InputError(Problem(str(error), "List hosts as in 'gpu[01-04],login1'.")) from None
    known = inventory.lock.host_named
    found = {name if name in known else short_name(name): name for name in names}
    if unknown := [given for name, given in found.items() if name not in known]:
        cure = suggest(unknown[0], known, "`topogitops show` lists the hosts.")
        raise InputError(Problem(f"{hostlist.brief(unknown)}: not in this cluster", cure))
    return [known[name] for name in found]
