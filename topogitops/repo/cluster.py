"""Loads one cluster's files."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from topogitops.model.errors import InputError, Problem, Problems
from topogitops.model.guids import KnownGuids
from topogitops.model.inventory import Inventory
from topogitops.model.lock import EMPTY_LOCK, Lock
from topogitops.model.snapshot import Snapshot
from topogitops.repo import config_file, documents, lock_files, sharded, snapshot_files
from topogitops.repo.config_file import ConfigFile
from topogitops.repo.paths import ClusterPaths, files_under, read_bytes
from topogitops.sources import node_name_map


@dataclass(frozen=True)
class Cluster:
    """A cluster whose cluster.yaml has been read. Its bulky files are read on demand."""

    root: Path
    paths: ClusterPaths
    file: ConfigFile

    @classmethod
    def open(cls, root: Path, name: str) -> "Cluster":
        paths = ClusterPaths(name)
        return cls(root, paths, config_file.parse(read_bytes(root, paths.config), paths.config))

    @property
    def name(self) -> str:
        return self.paths.name

    def load(self, fresh: Mapping[str, Snapshot] | None = None) -> Inventory:
        """`fresh` snapshots stand in for the stored ones, which may then be damaged or absent."""
        snapshots, lock, guids, problems = dict(fresh or {}), EMPTY_LOCK, KnownGuids(), Problems()
        names: dict[str, str] = {}
        with problems:
            lock = self.read_lock()
        if lock is not EMPTY_LOCK:
            with problems:
                guids = lock_files.decode_guids(sharded.read_files(self.root, self.paths.guids), self.paths)
        with problems, self.file.locating():
            names = self._read_node_name_map()
        with problems:
            self._refuse_stray_snapshots()
        in_use = {host.source for host in lock.hosts if not host.missing}
        for source in self.file.config.sources:
            folder = self.paths.snapshot(source.name)
            with problems:
                files = sharded.read_files(self.root, folder)
                if source.name in snapshots:
                    for path, data in files.items():
                        documents.check_version(data, path)
                elif files:
                    snapshots[source.name] = snapshot_files.decode(folder, files)
                elif source.name in in_use:
                    problems.add(Problem("the snapshot is missing", snapshot_files.CURE, folder))
        problems.raise_any()
        return Inventory(self.name, self.file.config, snapshots, names, lock, guids)

    def read_lock(self) -> Lock:
        if (self.root / self.paths.lock).exists():
            return lock_files.decode_lock(read_bytes(self.root, self.paths.lock), self.paths)
        if any(files_under(self.root, each) for each in (self.paths.snapshots, self.paths.guids, self.paths.outputs)):
            raise InputError(Problem("the lock is missing", lock_files.cure(self.paths), self.paths.lock))
        return EMPTY_LOCK

    def read_snapshot(self, source: str) -> Snapshot | None:
        folder = self.paths.snapshot(source)
        files = sharded.read_files(self.root, folder)
        return snapshot_files.decode(folder, files) if files else None

    @property
    def node_name_map_path(self) -> str | None:
        name = self.file.config.naming.node_name_map
        return name and os.path.normpath(Path(self.paths.folder, name))

    def _read_node_name_map(self) -> dict[str, str]:
        if not (path := self.node_name_map_path):
            return {}
        # Outside the repository it could differ between machines, and a pull request could have it read any file.
        if not (self.root / path).resolve().is_relative_to(self.root) or not (self.root / path).is_file():
            cause = f"{path} is not a file in this repository"
            raise InputError(Problem(cause, "Copy the map beside cluster.yaml.", setting=("naming", "nodeNameMap")))
        return node_name_map.parse(read_bytes(self.root, path), path)

    def _refuse_stray_snapshots(self) -> None:
        """A typo in a source's name must not cost its snapshot, nor a misnamed file go unread."""
        folders = [self.paths.snapshot(source.name) for source in self.file.config.sources]
        ours = {path for folder in folders for path in sharded.shard_paths(self.root, folder)}
        for path in files_under(self.root, self.paths.snapshots):
            if path.endswith(".json") and path not in ours:
                cure = "If you renamed its source, rename the folder to match. Otherwise remove the file."
                raise InputError(Problem("this is no snapshot file of a source in cluster.yaml", cure, path))
