"""The show command."""

import json

import click

from topogitops.cli.context import Scope, scoped


@click.command()
@click.argument("host", required=False)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
@scoped
def show(scope: Scope, host: str | None, style: str) -> None:
    """Print the topology, or one host's place and why."""
    from topogitops.cli import printing
    from topogitops.review import views
    from topogitops.workflow import offline

    inventory = offline.load_inventory(scope.root, scope.cluster)
    only = None if host is None else offline.find_host(inventory, host)
    if style == "json":
        printing.say(json.dumps(views.as_json(inventory, only), indent=2))
    else:
        printing.say("\n".join(views.host_lines(inventory, only) if only else views.tree_lines(inventory)))
