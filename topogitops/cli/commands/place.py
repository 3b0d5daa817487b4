"""The place command."""

import json

import click

from topogitops.cli.context import format_option, scoped
from topogitops.cli.scope import Scope


@click.command()
@click.option("--gpus", metavar="N", type=click.IntRange(1), help="Find the tightest fit for a job of N GPUs.")
@click.option("--free", metavar="HOSTLIST", help="The hosts to choose from.  [default: all that are present]")
@click.option("--gpus-per-host", metavar="N", type=click.IntRange(1), help="For hosts whose GPUs no source counts.")
@click.option("--order", metavar="HOSTLIST", help="Print these hosts in ring order, as a hostfile.")
@format_option("json")
@scoped
def place(
    scope: Scope, gpus: int | None, free: str | None, gpus_per_host: int | None, order: str | None, style: str
) -> None:
    """Choose the hosts for a job, or order those that it has.

    Only advises: it asks no scheduler, and reserves nothing. Exits 1 if there is no room.
    """
    from topogitops.cli import printing
    from topogitops.placement import views
    from topogitops.workflow import place as workflow

    if gpus is not None and order is None:
        plan = workflow.place(scope.root, scope.cluster, gpus, free, gpus_per_host)
    elif order is not None and (gpus, free, gpus_per_host) == (None, None, None):
        plan = workflow.order(scope.root, scope.cluster, order)
    else:
        raise click.UsageError("give either --gpus, perhaps with --free and --gpus-per-host, or --order alone")
    printing.warnings(plan.findings)
    if style == "json":
        printing.say(json.dumps(views.as_json(plan), indent=2))
    else:
        printing.say("\n".join(views.lines(plan) if order is None else (seat.name for seat in plan.seats)))
