"""Lays fresh facts about hosts over the stored ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from topogitops.model.names import host_key, may_be_one_host
from topogitops.model.snapshot import HostFacts, Snapshot


def overlay(old: HostFacts | None, new: HostFacts) -> HostFacts:
    """Each command tells only part, so what the new facts do not set stays."""
    if old is None:
        return new
    changes = {name: getattr(new, name) for name in new.model_fields_set - {"name"}}
    if old.hardware and new.hardware:
        inside = {name: getattr(new.hardware, name) for name in new.hardware.model_fields_set}
        changes["hardware"] = old.hardware.model_copy(update=inside)
    return old.model_copy(update=changes)


def update(stored: Snapshot, fresh: Snapshot) -> Snapshot:
    """Hosts that did not answer keep their facts. Profiles that no host has any more go."""
    spelt = _stored_spellings(stored.hosts, fresh.hosts.keys() - stored.hosts.keys())
    hosts, answered = dict(stored.hosts), set()
    for given, facts in fresh.hosts.items():
        name = spelt.get(given, given)
        hosts[name] = overlay(hosts.get(name), facts)
        if "domain" in facts.model_fields_set:
            answered.add(name)
    hosts |= _stragglers(stored.hosts, hosts, answered)
    used = {facts.hardware.profile for facts in hosts.values() if facts.hardware}
    profiles = {name: profile for name, profile in (stored.profiles | fresh.profiles).items() if name in used}
    return Snapshot(hosts=hosts, profiles=profiles)


def _stored_spellings(stored: Iterable[str], new: set[str]) -> dict[str, str]:
    """gpu001 one day and GPU001.example.com the next are one host, whose older facts must not live on beside."""
    alike = defaultdict(list)
    for name in stored if new else ():
        alike[host_key(name)].append(name)
    pairs = ((name, known[0]) for name in new if len(known := alike[host_key(name)]) == 1)
    return {name: known for name, known in pairs if may_be_one_host(name, known)}


def _stragglers(before: dict[str, HostFacts], now: dict[str, HostFacts], answered: set[str]) -> dict[str, HostFacts]:
    """When most of a domain reports a new UUID, the hosts that were not heard go along, or the rack would split."""
    sizes = Counter(facts.domain for facts in before.values())
    pairs = [(before[name], now[name]) for name in sorted(answered & before.keys())]
    current = {now[name].domain for name in answered}
    renamed = {
        old: new
        for (old, new), count in Counter((old.domain, new.domain) for old, new in pairs).items()
        if old and new and old not in current and 2 * count > sizes[old] and count >= sizes[new]
    }
    if not renamed:
        return {}
    moved = Counter((old.domain, old.clique, new.clique) for old, new in pairs if new.domain)
    cliques = {(domain, old): new for (domain, old, new), _ in reversed(moved.most_common())}
    return {
        name: facts.model_copy(
            update={"domain": renamed[facts.domain], "clique": cliques.get((facts.domain, facts.clique), facts.clique)}
        )
        for name, facts in now.items()
        if name not in answered and facts.domain in renamed
    }
