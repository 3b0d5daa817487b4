"""What the shell offers for an argument. Click finds the commands, options and choices by itself."""

from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem

from topogitops.cli.scope import Scope, scope_of
from topogitops.model.errors import TopogitopsError

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def files(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def _offering(names: Callable[[Scope], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        try:
            return [name for name in names(scope_of(context)) if name.startswith(typed)]
        except (TopogitopsError, OSError):  # the command itself will say what is wrong
            return []

    return complete


@_offering
def clusters(scope: Scope) -> Iterable[str]:
    from topogitops.repo.files import WorkTree
    from topogitops.repo.paths import cluster_names

    return cluster_names(WorkTree(scope.root))


@_offering
def hosts(scope: Scope) -> Iterable[str]:
    from topogitops.repo.cluster import Cluster
    from topogitops.repo.files import WorkTree
    from topogitops.repo.paths import select_cluster

    tree = WorkTree(scope.root)
    return Cluster.open(tree, select_cluster(tree, scope.cluster)).read_lock().host_named


@_offering
def outputs(_scope: Scope) -> Iterable[str]:
    from topogitops.render.registry import RENDERERS

    return RENDERERS


@_offering
def sources(_scope: Scope) -> Iterable[str]:
    from topogitops.sources.registry import KINDS

    return KINDS


@_offering
def faults(_scope: Scope) -> Iterable[str]:
    from topogitops.simulate.fabric import FAULTS

    return FAULTS
