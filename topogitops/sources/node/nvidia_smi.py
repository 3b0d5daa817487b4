"""Reads `nvidia-smi --query-gpu=fabric.clusterUuid,fabric.cliqueId --format=csv`, with or without `noheader`."""

import re
from collections import Counter, defaultdict

from topogitops.model import hostlist
from topogitops.model.errors import InputError, Problem, Problems
from topogitops.model.finding import Finding
from topogitops.model.snapshot import HostFacts, Snapshot
from topogitops.sources import per_host
from topogitops.sources.capture import Reading, Text

_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_NO_VALUE = r"N/A|\[[^\[\]]+\]"  # also [N/A], [Not Supported] and [GPU requires reset]
_SIGN = re.compile(
    rf'^(?:\S+:)?[ \t]*"?(?:(?:{_UUID}|{_NO_VALUE})"?[ \t]*[,;\t][ \t]*"?(?:\d+|{_NO_VALUE})"?[ \t]*$'
    r'|(?:[\w.]+"?[,;\t] *"?)*fabric\.cluster_?uuid\b)',
    re.M | re.I,
)
_COLUMNS = ["fabric.clusteruuid", "fabric.cliqueid"]
_QUERY = "nvidia-smi --query-gpu=fabric.clusterUuid,fabric.cliqueId --format=csv"

_Row = tuple[str | None, str | None]  # domain, clique


def recognises(text: str) -> bool:
    return _SIGN.search(text, 0, 1_000_000) is not None


def parse(text: Text) -> Reading:
    rows: defaultdict[str, list[_Row]] = defaultdict(list)
    chatter: dict[str, str] = {}
    columns, problems, own_host = _COLUMNS, Problems(), per_host.host_of_file(text)
    for line in per_host.lines(text):
        cells = [cell.strip().strip('"') for cell in re.split(r"[,;]|(?<![,;])\t", line.text)]
        names = [cell.lower().replace("_", "") for cell in cells]
        if _COLUMNS[0] in names and " " not in names[0]:
            columns = names
            continue
        values = dict(zip(columns, cells, strict=False))
        uuid, clique = (values.get(column, "") for column in _COLUMNS)
        well_formed = re.fullmatch(f"{_UUID}|{_NO_VALUE}", uuid) and re.fullmatch(rf"\d+|{_NO_VALUE}", clique)
        if well_formed and len(cells) == len(columns):
            if line.hosts is None and own_host is None:
                cure = "Name the file after its host, as in gpu001.csv, or keep the `HOST: ` that pdsh or clush adds."
                raise InputError(Problem("this row names no host", cure, text.origin, line.number))
            for host in [own_host or ""] if line.hosts is None else line.hosts:
                rows[host].append(_row(uuid, clique))
        elif re.search(r"\b[0-9a-f]{8}-|^[0-9a-f]+$|^\[?N/A", line.text, re.I):
            cause = f"this row is cut short or has other columns: {line.text[:100]!r}"
            problems.add(Problem(cause, f"Run: {_QUERY}", text.origin, line.number))
        else:
            chatter.update(dict.fromkeys(line.hosts or (), line.text))
    problems.raise_any()
    if not rows:
        raise InputError(Problem("it is cut short: there is a header but no GPU", f"Run: {_QUERY}", text.origin))
    hosts = {host: _facts(host, each) for host, each in rows.items()}
    return Reading(Snapshot(hosts=hosts), _findings(rows, chatter))


def _row(uuid: str, clique: str) -> _Row:
    # A GPU that is attached to no fabric reports all zeros, which would put unrelated hosts in one domain.
    if not re.fullmatch(_UUID, uuid) or not uuid.strip("0-"):
        return None, None
    return uuid.lower(), clique if clique.isdigit() else None


def _facts(host: str, rows: list[_Row]) -> HostFacts:
    attached = Counter(sorted((row for row in rows if row[0]), key=str))
    domain, clique = attached.most_common(1)[0][0] if attached else (None, None)
    return HostFacts(name=host, domain=domain, clique=clique, gpus=len(rows))


def _findings(rows: dict[str, list[_Row]], chatter: dict[str, str]) -> list[Finding]:
    findings = []
    if mixed := sorted(host for host, each in rows.items() if len(set(each)) > 1):
        message = f"{hostlist.brief(mixed)}: its GPUs disagree on their NVLink domain, so the most common one counts."
        findings.append(Finding("mixed-domain", message, tuple(mixed)))
    if failed := sorted(chatter.keys() - rows.keys()):
        message = (
            f"{hostlist.brief(failed)}: no answer from nvidia-smi ({chatter[failed[0]][:100]}), so nothing changes."
        )
        findings.append(Finding("no-answer", message, tuple(failed)))
    return findings


def update(stored: Snapshot, fresh: Snapshot) -> Snapshot:
    """Hosts that did not answer keep their facts, unless most of their domain now reports another UUID."""
    sizes = Counter(facts.domain for facts in stored.hosts.values())
    moves = Counter(
        (stored.hosts[name].domain, now.domain) for name, now in fresh.hosts.items() if name in stored.hosts
    )
    current = {facts.domain for facts in fresh.hosts.values()}
    obsolete = {
        old for (old, new), count in moves.items() if old and new and old not in current and 2 * count > sizes[old]
    }
    kept = {name: facts for name, facts in stored.hosts.items() if facts.domain not in obsolete}
    return Snapshot(hosts=kept | fresh.hosts)
