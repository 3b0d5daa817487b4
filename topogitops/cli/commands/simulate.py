"""The simulate command."""

import click

from topogitops.cli import completion
from topogitops.cli.context import scoped
from topogitops.cli.scope import Scope


@click.command()
@click.argument("shape", type=click.Choice(["fat-tree", "nvl72"]))
@click.option(
    "--racks", type=click.IntRange(1, 4096), default=4, show_default=True, help="Of 32 hosts, or 18 in nvl72."
)
@click.option("--hosts", type=click.IntRange(1, 99_999), help="In place of --racks. The last rack may be short.")
@click.option("--rails", type=click.IntRange(1, 16), help="Cables per host.  [default: 8, or 4 in nvl72]")
@click.option(
    "--format",
    "style",
    type=click.Choice(["ibnetdiscover", "topograph-model", "nvidia-smi"]),
    help="What to imitate.  [default: ibnetdiscover, or topograph-model for nvl72]",
)
@click.option(
    "--fault",
    "faults",
    metavar="KIND[=N]",
    shell_complete=completion.faults,
    multiple=True,
    help="Such as down-host=2 or drop-link. Repeatable.",
)
@click.option("--seed", type=int, default=0, help="Chooses where the faults fall.")
@scoped
def simulate(
    _scope: Scope,
    shape: str,
    racks: int,
    hosts: int | None,
    rails: int | None,
    style: str | None,
    faults: tuple[str, ...],
    seed: int,
) -> None:
    """Print a capture or model of a made-up cluster.

    Try: topogitops simulate nvl72 | topogitops init demo --from - --output slurm-block
    """
    from topogitops.cli import printing
    from topogitops.workflow import simulate as workflow

    printing.say(workflow.simulate(shape, racks, hosts, rails, style, faults, seed).removesuffix("\n"))
