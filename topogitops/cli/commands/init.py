"""The init command."""

import click

from topogitops.cli.context import Scope, from_option, scoped


@click.command()
@click.argument("name")
@from_option
@click.option("--source", "source_kind", metavar="KIND", help="Set up a live source: ibnetdiscover or nvidia-smi.")
@click.option("--command", metavar="TEXT", help="The live source's command, such as 'ssh ufm sudo ibnetdiscover'.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="A setting of the live source. Repeatable.")
@click.option("--node-name-map", metavar="FILE", help="Name devices by GUID. The file is copied in.")
@click.option(
    "--output", "outputs", metavar="KIND", multiple=True, help="Repeatable.  [default: slurm-tree, node-labels]"
)
@click.option("--slurm-version", metavar="V", help="The oldest Slurm that reads the outputs.  [default: 25.05]")
@scoped
def init(
    scope: Scope,
    name: str,
    saved: tuple[str, ...],
    source_kind: str | None,
    command: str | None,
    settings: tuple[str, ...],
    node_name_map: str | None,
    outputs: tuple[str, ...],
    slurm_version: str | None,
) -> None:
    """Add cluster NAME here, and discover it.

    Writes a commented cluster.yaml, and runs `git init` where needed. Does not commit.
    """
    from topogitops.cli import printing
    from topogitops.model.config import DEFAULT_SLURM_VERSION
    from topogitops.workflow import init as workflow

    if scope.cluster not in (None, name):
        raise click.UsageError(f"--cluster {scope.cluster} contradicts the name {name}")
    version = slurm_version or DEFAULT_SLURM_VERSION
    request = workflow.InitRequest(name, saved, source_kind, command, node_name_map, outputs, version, settings)
    result = workflow.init(scope.folder, request)
    printing.builds([result])
    printing.say(f"Next: read {result.cluster.paths.config}, look at `topogitops show`, and commit.", err=True)
