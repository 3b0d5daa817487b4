"""Which files a discovery commits, and with what message."""

from collections.abc import Sequence
from pathlib import Path

from topogitops.model.errors import ExternalError, Problem
from topogitops.repo import git, schemas
from topogitops.repo.files import WorkTree
from topogitops.review import summary
from topogitops.workflow.build import Build


def commit_builds(root: Path, builds: Sequence[Build]) -> str | None:
    """cluster.yaml and the files that it names go in too, so that the outputs follow from the commit."""
    clusters = [each.cluster for each in builds]
    named = {path for each in clusters for path in (each.paths.config, each.paths.lock, *each.read_side_files().paths)}
    named.update(path for path in schemas.MODELS if (root / path).is_file())
    outputs = tuple(f"{each.paths.outputs}/" for each in clusters)
    records = tuple(f"{folder}/" for each in clusters for folder in (each.paths.snapshots, each.paths.guids))

    def is_ours(path: str) -> bool:
        return path.startswith(outputs) or (path.startswith(records) and path.endswith(".json"))

    folders = [*outputs, *records]
    files = named.union(path for folder in folders for path in WorkTree(root).under(folder) if is_ours(path))
    try:
        return git.commit(root, is_ours, files, folders, _message(builds))
    except ExternalError as error:
        kept = Problem("the files are written, but may not be committed", "The next `discover --commit` commits them.")
        raise ExternalError(*error.problems, kept) from None


def _message(builds: Sequence[Build]) -> str:
    changed = [each for each in builds if each.changes] or builds
    subject = f"Update the topology of {', '.join(each.cluster.name for each in changed)}"
    if len(changed) == 1 and (headline := summary.headline(changed[0].host_changes)):
        subject += f": {headline}"
    paragraphs = [
        "\n".join(
            [
                f"{each.cluster.name}: {summary.shape(each.inventory.lock)}",
                *summary.details(each.host_changes, each.renames),
            ]
        )
        for each in changed
    ]
    return "\n\n".join([subject, *paragraphs]) + "\n"
