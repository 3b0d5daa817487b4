"""The apply command."""

import click

from topogitops.cli.context import scoped
from topogitops.cli.scope import Scope


@click.command()
@click.option("--branch", metavar="NAME", help="The merged branch.  [default: the remote's default]")
@click.option(
    "--output",
    "kind",
    type=click.Choice(["slurm-tree", "slurm-block", "slurm-yaml"]),
    help="The output to load.  [default: the one that the controller uses]",
)
@click.option(
    "--target",
    metavar="FILE",
    type=click.Path(),
    help="The file to replace.  [default: beside the controller's slurm.conf]",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 3600),
    default=120,
    show_default=True,
    help="How long the controller may take to answer.",
)
@click.option("--dry-run", is_flag=True, help="Check, and say what would change.")
@scoped
def apply(scope: Scope, branch: str | None, kind: str | None, target: str | None, timeout: int, dry_run: bool) -> None:
    """Load the merged topology into this machine's Slurm controller.

    It fetches the branch, and never reads the work tree. A file that would harm the controller is refused (exit 3).
    If the controller does not load it, the old file is put back (exit 4).
    """
    from topogitops.cli import printing
    from topogitops.live import apply as live

    path = scope.folder / target if target else None
    if path and path.is_dir():
        raise click.UsageError("--target names the file, not its folder")
    plan = live.apply(scope.root, live.Request(scope.cluster, branch, kind, path, timeout, dry_run))
    slurm, file = f"Slurm {plan.state.version}", plan.file.path
    if plan.changes:
        done = "Would load" if dry_run else "Loaded"
        printing.say(f"{done} {plan.origin} into {slurm}, through {file}. What {'differs' if dry_run else 'differed'}:")
    elif plan.writes:
        done = "Would write" if dry_run else "Wrote"
        printing.say(f"{slurm} already has the topology of {plan.origin}. {done} {file}, with no reconfigure.")
    else:
        printing.say(f"{slurm} already has the topology of {plan.origin}. Nothing changed.")
    for change in plan.changes[: printing.MOST_CHANGES]:
        printing.say(f"  {change.message}")
    if (more := len(plan.changes) - printing.MOST_CHANGES) > 0:
        printing.say(f"  and {more:,} more")
