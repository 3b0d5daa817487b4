"""Compares a stated tree with the groups that other evidence gave, by the hosts that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from topogitops.model.lock import Group


def upwards(name: str | None, parents: Mapping[str, str | None]) -> Iterator[str]:
    while name is not None:
        yield name
        name = parents[name]


class Comparison:
    """`switches` and `places` give each host's switch in the stated tree, and its group where it has one."""

    def __init__(
        self,
        tree: Mapping[str, str | None],
        switches: Mapping[str, str],
        groups: Mapping[str, Group],
        places: Mapping[str, str],
    ) -> None:
        parents = {name: group.parent for name, group in groups.items()}
        self.heights: dict[str, int] = {}  # of the switches that have a host below them
        self.sizes: Counter[str] = Counter()
        for leaf, count in Counter(switches.values()).items():
            for height, switch in enumerate(upwards(leaf, tree)):
                self.heights[switch] = max(self.heights.get(switch, 0), height)
                self.sizes[switch] += count
        # These count only the hosts that both sides have.
        self.shared: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by switch, then group
        self.under_switch: Counter[str] = Counter()
        self.under_group: Counter[str] = Counter()
        pairs = Counter((switch, places[host]) for host, switch in switches.items() if host in places)
        for (leaf, place), count in sorted(pairs.items()):
            above = dict.fromkeys(upwards(place, parents), count)
            self.under_group.update(above)
            for switch in upwards(leaf, tree):
                self.under_switch[switch] += count
                self.shared[switch].update(above)
        self._groups = groups

    def likenesses(self) -> list[tuple[str, str]]:
        """Pairs of a switch and a group that could be the same thing, the most alike first."""
        ranked = []
        for switch, shared in self.shared.items():
            height, size = self.heights[switch], self.under_switch[switch]
            if height and sum(self._groups[name].parent is None for name in shared) > 1:
                continue  # it joins fabrics, so it is above each of them
            for name, count in shared.items():
                tier, other_size = self._groups[name].tier, self.under_group[name]
                if 2 * count > size and (tier == height or (tier and 2 * count > other_size)):
                    ranked.append((-count / (size + other_size - count), abs(tier - height), switch, name))
        return [(switch, name) for _, _, switch, name in sorted(ranked)]

    def lowest_group_with_most_of(self, switch: str, lowest_tier: int) -> str | None:
        holders = [name for name, count in self.shared.get(switch, {}).items() if 2 * count > self.sizes[switch]]
        tiers = {name: self._groups[name].tier for name in holders}
        return min((name for name in holders if tiers[name] >= lowest_tier), key=tiers.__getitem__, default=None)
