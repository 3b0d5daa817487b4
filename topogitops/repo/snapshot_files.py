"""A source's snapshot as files."""

from collections.abc import Iterator, Mapping

from topogitops.model.errors import InputError, Problem, Problems
from topogitops.model.snapshot import Snapshot, SnapshotFile, Switch
from topogitops.repo import canonical, documents, sharded

CURE = "Restore the snapshot from git, or replace it with `topogitops discover`."


def encode(snapshot: Snapshot, folder: str, files_now: int) -> dict[str, bytes]:
    count = sharded.shard_count(sum(switch.cable_count for switch in snapshot.switches.values()), files_now)
    shards: list[list[object]] = [[] for _ in range(count)]
    for guid, switch in sorted(snapshot.switches.items()):
        record: dict[str, object] = {"description": switch.description, "id": guid, "ports": switch.ports}
        for key, cables in (("adapters", switch.adapters), ("links", switch.links), ("routers", switch.routers)):
            if cables:
                record[key] = sorted(cables)
        shards[sharded.shard_of(guid, count)].append(record)
    return {
        sharded.shard_path(folder, number): canonical.dumps(
            sharded.header(number, count) | {"kind": "cabling", "switches": switches}, depth=4
        )
        for number, switches in enumerate(shards)
    }


def decode(folder: str, files: Mapping[str, bytes]) -> Snapshot:
    shards = sharded.parse_files(SnapshotFile, folder, files, CURE)
    switches: dict[str, Switch] = {switch.id: switch for shard in shards.values() for switch in shard.switches}
    problems, listed = Problems(), set()
    for path, shard in shards.items():
        for index, switch in enumerate(shard.switches):
            cause = ""
            if switch.id in listed:
                cause = f"switch {switch.id} is listed twice"
            elif absent := {link[1] for link in switch.links}.difference(switches):
                cause = f"switch {switch.id} has a cable to {min(absent)}, which is no switch of this snapshot"
            listed.add(switch.id)
            if cause and len(problems.found) < 20:
                problems.add(Problem(cause, CURE, path, documents.line_of(files[path], ("switches", index, "id"))))
    problems.raise_any()
    if not switches:
        raise InputError(Problem("the snapshot holds no switch", CURE, folder))
    return Snapshot(switches)


def impossible_cables(snapshot: Snapshot, folder: str) -> Iterator[Problem]:
    """Ports with two cables. Only `validate` looks, since it is slow and resolving does not depend on it."""
    used: dict[str, set[int]] = {guid: set() for guid in snapshot.switches}
    for guid, switch in snapshot.switches.items():
        ends = [(guid, cable[0]) for cable in switch.adapters + switch.routers]
        ends += [(guid, link[0]) for link in switch.links]
        ends += [(peer, far) for port, peer, far, _ in switch.links if (peer, far) != (guid, port)]
        for device, port in ends:
            if port in used[device]:
                yield Problem(f"port {port} of switch {device} has two cables", CURE, folder)
                return
            used[device].add(port)
