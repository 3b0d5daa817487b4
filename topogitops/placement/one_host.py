"""The best-linked GPUs for a job that fits one host."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb

from topogitops.model.hardware import Profile, distance
from topogitops.model.names import natural_key
from topogitops.placement.seats import Seat

_MAX_SUBSETS = 13_000  # 8 of 16 GPUs

# The worst path between two of the GPUs, all such paths, and their paths to their NICs. Lower is better.
Score = tuple[int, int, int]
_UNKNOWN: Score = (1 << 30, 0, 0)


def best_host(
    seats: Sequence[Seat], profiles: Mapping[str, Profile], count: int
) -> tuple[Seat, tuple[int, ...]] | None:
    """A host and its GPUs, which are empty where its inside is unknown. Else the smallest host in the fullest group."""
    able = [seat for seat in seats if seat.gpus >= count]
    distinct = {profile.id: profile for seat in able if (profile := profiles.get(seat.name))}
    choices = {name: best_gpus(profile, count) for name, profile in distinct.items()}
    neighbours = Counter((seat.tiers[:1], seat.domain) for seat in seats)

    def choice(seat: Seat) -> tuple[Score, tuple[int, ...]]:
        return choices[profiles[seat.name].id] if seat.name in profiles else (_UNKNOWN, ())

    def rank(seat: Seat) -> tuple[object, ...]:
        return choice(seat)[0], seat.gpus, neighbours[seat.tiers[:1], seat.domain], natural_key(seat.name)

    seat = min(able, key=rank, default=None)
    return None if seat is None else (seat, choice(seat)[1])


def best_gpus(profile: Profile, count: int) -> tuple[Score, tuple[int, ...]]:
    everyone = range(len(profile.gpus))
    apart = [[distance(profile.path(one, other)) for other in everyone] for one in everyone]
    to_nic = [min(map(distance, gpu.to_nics), default=distance("")) for gpu in profile.gpus]

    def score(gpus: tuple[int, ...]) -> Score:
        pairs = [apart[one][other] for one, other in combinations(gpus, 2)]
        return max(pairs, default=0), sum(pairs), sum(to_nic[gpu] for gpu in gpus)

    few = comb(len(everyone), count) <= _MAX_SUBSETS
    return min((score(gpus), gpus) for gpus in (combinations(everyone, count) if few else _around_each(apart, count)))


def _around_each(apart: list[list[int]], count: int) -> Iterator[tuple[int, ...]]:
    """Each GPU with those nearest to it, where there are too many subsets to try."""
    for gpu, row in enumerate(apart):
        others = sorted((other for other in range(len(row)) if other != gpu), key=row.__getitem__)
        yield tuple(sorted([gpu, *others[: count - 1]]))
