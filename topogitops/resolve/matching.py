"""Recognises the lock's groups among those that the cables show today."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping

from topogitops.resolve.tiers import SeenGroup

# Members that all left their switches standing empty yield to the group whose switches they are now on.
_LEFT_BEHIND = 0.25


def match_groups(
    members: Iterable[tuple[str | None, SeenGroup]],
    sizes: Mapping[str, int],
    known_switches: Mapping[str, Iterable[str]],
    visible: Container[str],
) -> dict[SeenGroup, str]:
    """Pairs seen groups with names of one tier. `members` are (group in the lock, group seen in); `sizes` the lock's.

    Members and switches count alike. Members alone would rename the hosts that stayed when most of a small group
    moves, and switches alone would lose a group whose switches were replaced.
    """
    members = list(members)
    shared_members = Counter((seen, name) for name, seen in members if name in known_switches)
    present = Counter(name for name, _ in members)
    name_of = {switch: name for name, switches in known_switches.items() for switch in switches}
    present_switches = Counter(name for switch, name in name_of.items() if switch in visible)
    groups = {seen for _, seen in members}
    shared_switches = Counter((seen, name_of[each]) for seen in groups for each in seen.switches if each in name_of)

    manned = {name for _, name in shared_switches}

    ranked = []
    for pair in shared_members.keys() | shared_switches.keys():
        seen, name = pair
        assert name is not None
        switches = shared_switches[seen, name]
        # A few members on other switches, while the group's own still stand, have left it.
        if not switches and present_switches[name] and 2 * shared_members[pair] <= sizes[name]:
            continue
        score = shared_members[pair] / max(present[name], 1) + switches / max(present_switches[name], switches, 1)
        if not switches and present_switches[name] and name not in manned:
            score -= _LEFT_BEHIND
        ranked.append(((-score, -shared_members[pair], name, seen.switches, -seen.weight), seen, name))

    names: dict[SeenGroup, str] = {}
    used = set()
    for _, seen, name in sorted(ranked, key=lambda candidate: candidate[0]):
        if seen not in names and name not in used:
            names[seen] = name
            used.add(name)
    return names
