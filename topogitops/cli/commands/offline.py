"""The commands that bring the files in line, or check them."""

import click

from topogitops.cli import completion
from topogitops.cli.context import scoped
from topogitops.cli.scope import Scope


@click.command("compile")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file would change.")
@scoped
def compile_(scope: Scope, check: bool) -> None:
    """Resolve the lock and render the outputs, offline."""
    from topogitops.cli import printing
    from topogitops.workflow import offline

    if not check:
        printing.builds(offline.compile_clusters(scope.root, scope.cluster))
        return
    for result in offline.check_clusters(scope.root, scope.cluster):
        printing.say(f"{result.cluster.name}: up to date.")


@click.command()
@click.argument("paths", metavar="[PATH]...", shell_complete=completion.files, nargs=-1)
@scoped
def validate(scope: Scope, paths: tuple[str, ...]) -> None:
    """Check schemas, references and canonical form, offline.

    With paths, checks the clusters that they belong to.
    """
    from topogitops.cli import printing
    from topogitops.workflow import validate as workflow

    names, findings = workflow.validate(scope.folder, scope.cluster, paths)
    printing.warnings(findings)
    for name in names:
        printing.say(f"{name}: valid.")


@click.command()
@click.argument("hosts", metavar="HOSTLIST", shell_complete=completion.hosts, nargs=-1, required=True)
@click.option("--forget", is_flag=True, help="Drop the tombstone too, for a Node that is gone.")
@scoped
def retire(scope: Scope, hosts: tuple[str, ...], forget: bool) -> None:
    """Let missing hosts go.

    Each leaves a tombstone that clears its Node's labels.
    """
    from topogitops.cli import printing
    from topogitops.workflow import offline

    printing.builds([offline.retire_hosts(scope.root, scope.cluster, ",".join(hosts), forget)])
