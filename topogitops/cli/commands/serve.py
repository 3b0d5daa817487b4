"""The commands that keep running: serve and broker."""

from pathlib import Path

import click

from topogitops.cli import completion
from topogitops.cli.context import from_option, scoped
from topogitops.cli.scope import Scope

_SECONDS = click.FloatRange(0, 30 * 86_400)
_PERIOD = click.FloatRange(0, 30 * 86_400, min_open=True)
_kubeconfig_option = click.option(
    "--kubeconfig",
    metavar="FILE",
    shell_complete=completion.files,
    help="How to reach Kubernetes.  [default: the pod's account, else kubectl's]",
)


def _file(scope: Scope, path: str | None) -> Path | None:
    return scope.folder / path if path else None


@click.command()
@from_option
@click.option("--pr", is_flag=True, help="Propose each change as a pull request, rather than commit it here.")
@click.option("--base", metavar="BRANCH", help="With --pr: the branch to build on.  [default: the remote's]")
@click.option(
    "--delay", metavar="SECONDS", type=_SECONDS, default=15, help="Gather a burst for so long.  [default: 15]"
)
@click.option("--interval", metavar="SECONDS", type=_PERIOD, help="Also discover at the start, and then so often.")
@click.option("--bind", "address", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="An IP address.")
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65_535), default=49021, help="0 takes any free one.  [default: 49021]"
)
@click.option("--no-token", is_flag=True, help="Listen beyond loopback though TOPOGITOPS_TOKEN is not set.")
@click.option("--tls-cert", metavar="FILE", shell_complete=completion.files, help="Serve HTTPS with this certificate.")
@click.option(
    "--tls-key", metavar="FILE", shell_complete=completion.files, help="Its key, if that is not in the same file."
)
@click.option("--observe", is_flag=True, help="Discover when Kubernetes Nodes change.")
@click.option("--node-selector", metavar="SELECTOR", help="With --observe: only these Nodes.")
@click.option("--pod-selector", metavar="SELECTOR", help="With --observe: also when these pods come or go.")
@click.option("--pod-namespace", metavar="NAME", help="Where those pods are.  [default: anywhere]")
@_kubeconfig_option
@scoped
def serve(
    scope: Scope,
    saved: tuple[str, ...],
    pr: bool,
    base: str | None,
    delay: float,
    interval: float | None,
    address: str,
    port: int,
    no_token: bool,
    tls_cert: str | None,
    tls_key: str | None,
    observe: bool,
    node_selector: str | None,
    pod_selector: str | None,
    pod_namespace: str | None,
    kubeconfig: str | None,
) -> None:
    """Discover on request, over Topograph's HTTP API.

    Each change is committed, or proposed, through the same guards as with `discover`.
    """
    from topogitops.live.observer import Observed
    from topogitops.live.server import launch
    from topogitops.live.server.listening import Listener
    from topogitops.live.server.worker import Job
    from topogitops.repo.files import WorkTree
    from topogitops.repo.paths import select_cluster
    from topogitops.workflow.gather import Scan

    for given, needed, message in (
        (base, pr, "--base needs --pr"),
        (tls_key, tls_cert, "--tls-key needs --tls-cert"),
        (pod_namespace, pod_selector, "--pod-namespace needs --pod-selector"),
        (node_selector or pod_selector or kubeconfig, observe, "the selectors and --kubeconfig need --observe"),
    ):
        if given and not needed:
            raise click.UsageError(message)
    job = Job(scope.root, select_cluster(WorkTree(scope.root), scope.cluster), Scan(saved, scope.folder), pr, base)
    listener = Listener(address, port, no_token, _file(scope, tls_cert), _file(scope, tls_key))
    observed = Observed(_file(scope, kubeconfig), node_selector, pod_selector, pod_namespace) if observe else None
    launch.serve(job, listener, delay, interval, observed)


@click.command()
@click.argument("node")
@click.option("--interval", metavar="SECONDS", type=_PERIOD, help="Keep running, and collect so often.")
@click.option("--cloud", metavar="NAME", help="Also ask this cloud's metadata service, as `collect` does.")
@_kubeconfig_option
@scoped
def broker(scope: Scope, node: str, interval: float | None, cloud: str | None, kubeconfig: str | None) -> None:
    """Publish what `collect` finds here on Kubernetes Node NODE."""
    from topogitops.cli import printing
    from topogitops.live import broker as live

    if interval:
        live.keep_publishing(node, cloud, _file(scope, kubeconfig), interval)
    elif not live.publish(node, cloud, _file(scope, kubeconfig)):
        printing.say("Nothing changed.", err=True)
