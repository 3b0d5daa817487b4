"""topology.conf for Slurm's topology/tree plugin."""

from topogitops.model import hostlist
from topogitops.model.errors import InputError, Problem
from topogitops.model.finding import Finding
from topogitops.model.inventory import Inventory
from topogitops.model.names import MAX_TRAILING_DIGITS, NO_TOPOLOGY, trailing_digits
from topogitops.model.output_options import SlurmTreeOptions
from topogitops.render.rendering import Rendering, banner


def render(inventory: Inventory, options: SlurmTreeOptions) -> Rendering:
    lock, findings = inventory.lock, []
    hosts = [host for host in lock.hosts if options.hosts.keeps_host(host.name)]
    if too_long := {host.name for host in hosts if len(trailing_digits(host.name)) > MAX_TRAILING_DIGITS}:
        hosts = [host for host in hosts if host.name not in too_long]
        names = tuple(sorted(too_long))
        message = (
            f"{', '.join(names)}: not in topology.conf, as Slurm misreads over {MAX_TRAILING_DIGITS} final digits."
        )
        findings.append(Finding("illegal-slurm-name", message, names))
    if not hosts:
        cause = "slurm-tree selects no host, and an empty topology.conf stops Slurm"
        raise InputError(Problem(cause, "Widen its `hosts` patterns, or remove the output.", setting=("hosts",)))

    lines = [
        f"SwitchName={name} {'Switches' if lock.group_named[name].tier else 'Nodes'}={hostlist.compress(members)}\n"
        for name, members in lock.members(hosts).items()
    ]
    # Slurm runs no job on a node that the file leaves out. With a root of its own, no job spans it and the fabric.
    if unplaced := [host.name for host in hosts if host.group is None]:
        lines.append(f"SwitchName={NO_TOPOLOGY} Nodes={hostlist.compress(unplaced)}\n")
    return Rendering({"topology.conf": banner(inventory.name) + "".join(lines)}, findings)
