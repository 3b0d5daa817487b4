"""The discover command."""

import click

from topogitops.cli.context import Scope, from_option, scoped


@click.command()
@from_option
@click.option("--commit", is_flag=True, help="Commit the cluster's files, if they differ from HEAD.")
@scoped
def discover(scope: Scope, saved: tuple[str, ...], commit: bool) -> None:
    """Read the sources, write snapshots, and compile.

    With --from, no command is run, and a source that gets no file keeps its snapshot.
    """
    from topogitops.cli import printing
    from topogitops.workflow import discover as workflow

    result = workflow.discover(scope.root, scope.cluster, saved, scope.folder, commit)
    printing.builds(result.builds)
    if commit:
        printing.say(f"Committed {result.commit}." if result.commit else "Nothing to commit.")
