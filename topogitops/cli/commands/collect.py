"""The collect command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from topogitops.cli.context import scoped
from topogitops.cli.scope import Scope


@click.command()
@click.argument("hosts", metavar="[HOSTLIST]...", nargs=-1)
@click.option("--via", type=click.Choice(["ssh", "srun"]), help="How to reach the hosts.  [default: ssh]")
@click.option("--name", metavar="HOST", help="What to call this host.  [default: its host name]")
@click.option("--cloud", metavar="NAME", help="Also ask the metadata service: aws, gcp, oci, nebius or nscale.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 3600),
    default=60,
    show_default=True,
    help="How long each tool may take.",
)
@scoped
def collect(
    _scope: Scope, hosts: tuple[str, ...], via: str | None, name: str | None, cloud: str | None, timeout: int
) -> None:
    """Print what is inside this host, or those listed, for --from.

    Each host gives one line of JSON, from nvidia-smi, lstopo and lldpctl where it has them.

    Try: topogitops collect 'gpu[001-064]' | topogitops discover --from -
    """
    from topogitops.cli import printing
    from topogitops.live import collect as local
    from topogitops.live import fan_out
    from topogitops.model.errors import ExternalError, Problem
    from topogitops.sources.node.collected import Document
    from topogitops.sources.node.output import about_hosts

    if (hosts and name is not None) or (via and not hosts):
        raise click.UsageError("--name is for this host alone" if hosts else "--via needs a HOSTLIST")
    results: dict[str, Document | str] = {}
    if hosts:
        results = dict.fromkeys(fan_out.parse_hosts(",".join(hosts)), "")
        with _progress(len(results)) as advance:

            def done(host: str, result: Document | str) -> None:
                results[host] = result
                advance()

            fan_out.fan_out(list(results), via or "ssh", cloud, timeout, done)
    else:
        own = local.collect(name, cloud, timeout)
        results[own.host] = own

    failures: dict[tuple[str, str], list[str]] = {}
    for host, result in results.items():
        if isinstance(result, Document):
            click.echo(result.text())
        for reason in [result] if isinstance(result, str) else map(": ".join, result.errors.items()):
            failures.setdefault(("no-answer", reason), []).append(host)
    printing.warnings(about_hosts(failures))
    if all(isinstance(result, str) for result in results.values()):
        raise ExternalError(Problem("no host answered", f"Check that `{via or 'ssh'}` reaches them with no prompt."))


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    import sys

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Collecting", total=total)
        yield lambda: bar.advance(task)
