"""The commands. Each imports its work when it runs, so that --help is quick."""

import json

import click

from topogitops import __version__
from topogitops.cli.context import Scope, scope_options, scoped

_from_option = click.option(
    "--from",
    "saved",
    metavar="[SOURCE=]PATH",
    multiple=True,
    help="Saved output of a source: a file, a .gz, a folder, or - for standard input. Repeatable.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="topogitops")
@scope_options
def topogitops() -> None:
    """Keep a GPU cluster's network topology in git, and compile it for Slurm and Kubernetes."""


@topogitops.command()
@click.argument("name")
@_from_option
@click.option("--source", "source_kind", metavar="KIND", help="Set up a live source: ibnetdiscover or nvidia-smi.")
@click.option("--command", metavar="TEXT", help="The live source's command, such as 'ssh ufm sudo ibnetdiscover'.")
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
    request = workflow.InitRequest(name, saved, source_kind, command, node_name_map, outputs, version)
    result = workflow.init(scope.folder, request)
    printing.builds([result])
    printing.say(f"Next: read {result.cluster.paths.config}, look at `topogitops show`, and commit.", err=True)


@topogitops.command()
@_from_option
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


@topogitops.command("compile")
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


@topogitops.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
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


@topogitops.command()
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


@topogitops.command()
@click.argument("hosts", metavar="HOSTLIST", nargs=-1, required=True)
@click.option("--forget", is_flag=True, help="Drop the tombstone too, for a Node that is gone.")
@scoped
def retire(scope: Scope, hosts: tuple[str, ...], forget: bool) -> None:
    """Let missing hosts go.

    Each leaves a tombstone that clears its Node's labels.
    """
    from topogitops.cli import printing
    from topogitops.workflow import offline

    printing.builds([offline.retire_hosts(scope.root, scope.cluster, ",".join(hosts), forget)])


@topogitops.command()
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
    help="[default: ibnetdiscover, or topograph-model for nvl72]",
)
@click.option(
    "--fault", "faults", metavar="KIND[=N]", multiple=True, help="Such as down-host=2 or drop-link. Repeatable."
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
    from topogitops.workflow import simulate as workflow

    click.echo(workflow.simulate(shape, racks, hosts, rails, style, faults, seed), nl=False)
