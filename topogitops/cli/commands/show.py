"""The show command."""

import json

import click

from topogitops.cli.context import Scope, scoped


@click.command()
@click.argument("host", required=False)
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "html", "dot"]), default="text", show_default=True
)
@scoped
def show(scope: Scope, host: str | None, style: str) -> None:
    """Print the topology, or one host's place and why."""
    from topogitops.cli import printing
    from topogitops.review import views
    from topogitops.workflow import offline

    inventory = offline.load_inventory(scope.root, scope.cluster)
    only = None if host is None else offline.find_host(inventory, host)
    if style in ("html", "dot"):
        from topogitops.review import picture
        from topogitops.review.audit import audit

        findings, name = audit(inventory), only.name if only else None
        if style == "html":
            printing.say(picture.page(inventory, findings, (), name).rstrip())
        else:
            printing.say(picture.dot(inventory, findings, name))
    elif style == "json":
        printing.say(json.dumps(views.as_json(inventory, only), indent=2))
    else:
        printing.say("\n".join(views.host_lines(inventory, only) if only else views.tree_lines(inventory)))
