"""The kinds of output."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from topogitops.model.errors import InputError, Problems
from topogitops.model.inventory import Inventory
from topogitops.render import node_labels, slurm_tree
from topogitops.render.rendering import Rendering

# Each takes the resolved inventory and the kind's own options.
RENDERERS: dict[str, Callable[[Inventory, Any], Rendering]] = {
    "slurm-tree": slurm_tree.render,
    "node-labels": node_labels.render,
}


def render(inventory: Inventory) -> Rendering:
    """Every enabled output, with paths that start at its kind's folder."""
    result, problems = Rendering(), Problems()
    for kind, options in inventory.config.outputs.enabled().items():
        with problems:
            try:
                rendering = RENDERERS[kind](inventory, options)
            except InputError as error:
                located = (replace(each, setting=("outputs", kind, *(each.setting or ()))) for each in error.problems)
                raise InputError(*located) from None
            result.files.update({f"{kind}/{path}": text for path, text in rendering.files.items()})
            result.findings.extend(rendering.findings)
    problems.raise_any()
    return result
