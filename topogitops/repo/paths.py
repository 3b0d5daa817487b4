"""Where things are in a topology repository. Paths are relative to its root, with forward slashes."""

from dataclasses import dataclass
from pathlib import Path

from topogitops.model.errors import InputError, Problem, suggest
from topogitops.model.names import FOLDER_NAME, in_order
from topogitops.repo.files import Files, WorkTree

INVENTORIES, OUTPUTS, SCHEMAS = "inventories", "outputs", "schemas"


@dataclass(frozen=True)
class ClusterPaths:
    name: str

    @property
    def folder(self) -> str:
        return f"{INVENTORIES}/{self.name}"

    @property
    def config(self) -> str:
        return f"{self.folder}/cluster.yaml"

    @property
    def lock(self) -> str:
        return f"{self.folder}/topology.lock.json"

    @property
    def guids(self) -> str:
        return f"{self.folder}/guids"

    @property
    def snapshots(self) -> str:
        return f"{self.folder}/snapshots"

    @property
    def outputs(self) -> str:
        return f"{OUTPUTS}/{self.name}"

    def snapshot(self, source: str) -> str:
        return f"{self.snapshots}/{source}"


def check_folder_name(name: str, what: str) -> None:
    if not FOLDER_NAME.fullmatch(name):
        cure = "Use up to 63 letters, digits, '.', '_' or '-', starting with a letter or digit."
        raise InputError(Problem(f"'{name}' cannot name a {what}", cure))


def cluster_names(files: Files) -> list[str]:
    """A folder with a lock counts too, so that a lost cluster.yaml is reported rather than skipped."""
    found = (ClusterPaths(name) for name in files.folders_in(INVENTORIES) if FOLDER_NAME.fullmatch(name))
    return in_order(each.name for each in found if files.exists(each.config) or files.exists(each.lock))


def select_clusters(files: Files, name: str | None) -> list[str]:
    names = cluster_names(files)
    if not names:
        cure = "Run this inside a topology repository, name one with -C, or make one with `topogitops init`."
        raise InputError(Problem(f"there is no {INVENTORIES}/*/cluster.yaml in {files}", cure))
    if name is not None and name not in names:
        raise InputError(
            Problem(f"there is no cluster '{name}'", suggest(name, names, f"Pick from {', '.join(names)}."))
        )
    return names if name is None else [name]


def select_cluster(files: Files, name: str | None) -> str:
    names = select_clusters(files, name)
    if len(names) > 1:
        raise InputError(Problem(f"there are several clusters: {', '.join(names)}", "Pick one with --cluster."))
    return names[0]


def find_root(start: Path) -> Path:
    """The nearest folder at or above `start` that has a cluster, within the git work tree. Otherwise `start`."""
    for folder in (start, *start.parents):
        if cluster_names(WorkTree(folder)):
            return folder
        if (folder / ".git").exists():
            break
    return start


def find_git_dir(start: Path) -> Path | None:
    """Found without running git, so that the offline commands work where git is not installed."""
    for folder in (start, *start.parents):
        dot_git = folder / ".git"
        if dot_git.is_file():  # a worktree or a submodule
            target = folder / dot_git.read_text(errors="replace").removeprefix("gitdir:").strip()
            return target.resolve() if target.is_dir() else None
        if (dot_git / "HEAD").is_file():
            return dot_git
    return None
