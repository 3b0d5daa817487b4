"""NVLink domains, cliques and sub-domains, under names that outlive their IDs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from topogitops.model.lock import DOMAIN_KINDS, Domain, DomainKind, Host
from topogitops.model.names import folded
from topogitops.model.snapshot import HostFacts
from topogitops.resolve.listings import Listing
from topogitops.resolve.matching import match_groups
from topogitops.resolve.naming import choose_names, legal, tag
from topogitops.resolve.tiers import SeenGroup

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_KEPT_FIELDS = (*DOMAIN_KINDS, "domain_source", "detached", "gpus", "labels")


class Domains:
    """Works out the fields of each host that listings give. `before` has the lock's hosts by their present names."""

    def __init__(
        self, listings: list[Listing], present: Collection[str], before: Mapping[str, Host], known: list[Domain]
    ) -> None:
        self.records = {(each.kind, each.name): each for each in known}
        self._before = before
        sources = {listing.source for listing in listings}
        # A host that is missing, or that no source mentions today, keeps what it had.
        self.fields: dict[str, dict[str, Any]] = {
            name: {field: getattr(host, field) for field in _KEPT_FIELDS}
            for name, host in before.items()
            if host.domain_source in sources
        }
        reports = self._read(listings, present)
        for kind in DOMAIN_KINDS:
            self._follow(kind, reports)

    def _read(self, listings: list[Listing], present: Collection[str]) -> dict[str, HostFacts]:
        """Each host's report, from the first source that puts it in a domain."""
        heard = defaultdict(list)
        for listing in listings:
            for host in listing.hosts.keys() & present:
                heard[host].append((listing.source, listing.hosts[host]))
        reports = {}
        for host, answers in heard.items():
            source, facts = next((answer for answer in answers if answer[1].domain), answers[0])
            fields = self.fields.setdefault(host, {})
            fields["domain_source"] = source
            fields["detached"] = not facts.domain and bool(fields.get("domain"))
            fields["gpus"] = next((each.gpus for _, each in answers if each.gpus is not None), None)
            fields["labels"] = {key: value for _, each in reversed(answers) for key, value in each.labels.items()}
            if facts.domain:
                reports[host] = facts
        return reports

    def _follow(self, kind: DomainKind, reports: dict[str, HostFacts]) -> None:
        members = defaultdict(list)
        for host, facts in sorted(reports.items()):
            self.fields[host][kind] = None
            if own := getattr(facts, kind):
                members[own if kind == "domain" else f"{facts.domain}.{own}"].append(host)
        was = {name: getattr(host, kind) for name, host in self._before.items()}
        names = self._recognise(kind, members, was)

        new = [identity for identity in members if identity not in names]
        # Schedulers see a clique where there is one and else the domain, so the two share their names.
        taken = {folded(name) for of, name in self.records if (of == "sub_domain") == (kind == "sub_domain")}
        if kind == "clique":
            for identity in sorted(new, key=lambda identity: (-len(members[identity]), identity)):
                domain = self.fields[members[identity][0]]["domain"]
                if (kind, domain) not in self.records and domain not in names.values():
                    names[identity] = domain
        unnamed = [identity for identity in new if identity not in names]
        choices = [self._candidates(kind, reports[members[each][0]], members[each][0]) for each in unnamed]
        names.update(zip(unnamed, choose_names(choices, taken), strict=True))

        for identity, name in names.items():
            if identity in new:
                origin, count = Counter(was.get(host) for host in members[identity]).most_common(1)[0]
                origin = origin if 2 * count > len(members[identity]) else None
            else:
                origin = self.records[kind, name].split_from
            origin = origin if origin in names.values() else None
            self.records[kind, name] = Domain(kind=kind, name=name, id=identity, split_from=origin)
            for host in members[identity]:
                self.fields[host][kind] = name

    def _recognise(
        self, kind: DomainKind, members: Mapping[str, list[str]], was: Mapping[str, str | None]
    ) -> dict[str, str]:
        """Names from the lock, by ID."""
        seen = {identity: SeenGroup([identity]) for identity in members}
        matched = match_groups(
            ((was.get(host), seen[identity]) for identity, hosts in members.items() for host in hosts),
            Counter(filter(None, was.values())),
            {name: [record.id] for (of, name), record in self.records.items() if of == kind},
            visible=members,
        )
        names = {group.switches[0]: name for group, name in matched.items()}
        # A new UUID that reached the hosts a few at a time looked like a split. With the last, the old name is back.
        for identity, name in sorted(names.items()):
            origin = self.records[kind, name].split_from
            if origin and origin not in names.values() and any(was.get(host) == origin for host in members[identity]):
                names[identity] = origin
        return names

    def _candidates(self, kind: DomainKind, facts: HostFacts, host: str) -> Iterator[str]:
        own = str(getattr(facts, kind))
        if kind == "domain" and _UUID.fullmatch(own):
            yield f"nvl-{own[:8]}"
        if kind != "clique":
            yield legal(own, prefix="nvl") if not _UUID.fullmatch(own) else f"nvl-{own}"
        stem = own if kind == "domain" else f"{self.fields[host]['domain']}-{own}"
        yield legal(stem, prefix="nvl")
        for attempt in range(1_000):
            yield legal(stem, f"-{tag(f'{facts.domain}.{own}.{attempt}')}", prefix="nvl")

    def in_use(self, hosts: list[Host], also: set[str | None]) -> list[Domain]:
        """The records that these hosts are in, or that `also` names."""
        used = {(kind, getattr(host, kind)) for host in hosts if host.domain for kind in DOMAIN_KINDS}
        return [record for key, record in sorted(self.records.items()) if key in used or record.name in also]
