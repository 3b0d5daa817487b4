"""Which of a cluster's Slurm outputs a controller reads."""

from collections.abc import Sequence

from topogitops.live.slurm.controller import State
from topogitops.live.slurm.layout import DEFAULT, FILE_NAMES, Layout
from topogitops.model.slurm_releases import FIRST_WITH_YAML
from topogitops.repo.files import Files
from topogitops.repo.paths import ClusterPaths


def output_paths(files: Files, cluster: str) -> dict[str, str]:
    """By kind, those that exist."""
    paths = {kind: f"{ClusterPaths(cluster).outputs}/{kind}/{name}" for kind, name in FILE_NAMES.items()}
    return {kind: path for kind, path in paths.items() if files.exists(path)}


def kind_in_use(kinds: Sequence[str], state: State, loaded: Sequence[Layout]) -> str:
    """Where none fits, it is one whose check says why."""
    choices = [f"slurm-{state.plugin}"]
    if state.version >= FIRST_WITH_YAML:
        choices.insert(0 if [layout.name for layout in loaded] != [DEFAULT] else 1, "slurm-yaml")
    return next(kind for kind in (*choices, *kinds) if kind in kinds)
