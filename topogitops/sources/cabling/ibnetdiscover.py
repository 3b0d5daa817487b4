"""Reads the standard output of `ibnetdiscover` (with or without -g and -f), which ibdiagnet writes too.

The format has no end mark, but it lists each cable from both ends. That is how we tell that a capture is whole.
"""

import re
from itertools import pairwise
from typing import NamedTuple, NoReturn

from topogitops.model.errors import InputError, Problem
from topogitops.model.finding import Finding
from topogitops.model.names import counted
from topogitops.model.snapshot import EdgeCable, Link, Snapshot, Switch
from topogitops.sources.cabling.wiring import AGAIN, NO_SWITCH_CURE
from topogitops.sources.capture import Reading, Text
from topogitops.sources.text import ends, line_at

_REFERENCE = r"[SHR]-[0-9a-fA-F]{1,16}"
# Patterns start with a newline rather than ^, which lets the regex engine skip ahead. Terminals can eat the tabs.
_HEADER = re.compile(rf'\n(?:Switch|Ca|Rt)[ \t]*(\d{{1,4}})[ \t]*"({_REFERENCE})"(?:[ \t]*#[ \t]*"(.*)")?')
_PORT = re.compile(rf'\n\[(\d{{1,4}})\][^"\n]*+"({_REFERENCE})"\[(\d{{1,4}})\][^"\n]*+"(.*)"[ \t]+lid +\d+[ \t]+(\S+)')
_PORT_START = re.compile(r'\n\[\d+\](?=[(\[]|[ \t]*["\n])')
_WHOLE_RATE = re.compile(r"\d+x[A-Z]DR(10)?|.*\?")

_End = tuple[str, str, str, str, str]  # port, peer's reference, peer's port, peer's description, rate


class _Device(NamedTuple):
    guid: str
    description: str
    ports: str
    ends: dict[str, _End]
    offset: int


def recognises(text: str) -> bool:
    sample = ends(text)
    # An ibsim net file has the same records, but no LIDs.
    header = "lid " in sample and re.search(rf'(?:Switch|Ca|Rt)[ \t]*\d+[ \t]*"{_REFERENCE}"', sample)
    return bool(header) or "# Topology file: generated" in sample


def parse(text: Text) -> Reading:
    parser = _Parser(text.content, text.origin)
    return Reading(parser.snapshot(), parser.findings)


class _Parser:
    def __init__(self, text: str, origin: str) -> None:
        self.text = "\n" + text
        if "\n " in self.text or "\n\t" in self.text:
            self.text = re.sub(r"\n[ \t]+", "\n", self.text)
        self.origin = origin
        self.devices: dict[str, _Device] = {}
        self.findings: list[Finding] = []

    def snapshot(self) -> Snapshot:
        self._read_records()
        self._pair_ends()
        switches = [self._switch(device) for reference, device in self.devices.items() if reference[0] == "S"]
        if not switches:
            self._fail(None, "the capture holds no switch", NO_SWITCH_CURE if self.devices else AGAIN)
        if not any(switch.cable_count for switch in switches):
            self._fail(None, "the capture is cut short: it holds no cable")
        return Snapshot({switch.id: switch for switch in switches})

    def _fail(self, offset: int | None, cause: str, cure: str = AGAIN) -> NoReturn:
        line = None if offset is None else line_at(self.text, offset)
        raise InputError(Problem(cause, cure, self.origin, line))

    def _read_records(self) -> None:
        text, port_lines = self.text, 0
        for header, following in pairwise([*_HEADER.finditer(text), None]):
            assert header is not None
            ports, reference, description = header.groups()
            found: list[_End] = _PORT.findall(text, header.end(), following.start() if following else len(text))
            port_lines += len(found)
            if description is None:
                self._fail(header.start(), f"the record of {reference} is cut short: it has no description")
            by_port = {end[0]: end for end in found}
            device = _Device(reference[2:].lower().zfill(16), description.strip(), ports, by_port, header.start())
            if len(by_port) < len(found):
                self._check_port_lines()
                self._fail(device.offset, f"{self._name(device)} lists a port twice, so a record's first line is lost")
            first = self.devices.setdefault(reference, device)
            if first is not device and (first.description, first.ends) != (device.description, device.ends):
                self._fail(
                    device.offset,
                    f"{self._name(device)} has a different record at line {line_at(text, first.offset)}",
                    "The file holds two scans of one subnet, or two devices share a GUID. Give one scan.",
                )
        if port_lines != text.count("\n["):
            self._check_port_lines()
        last_line = _PORT.fullmatch(text, text.rfind("\n"))
        if last_line and not _WHOLE_RATE.fullmatch(last_line[5]):
            self._fail(last_line.start(), "the capture is cut short in its last line")

    def _check_port_lines(self) -> None:
        """Shell prompts start with a bracket too, so a line that we skipped is not always damage."""
        first = _HEADER.search(self.text)
        for start in _PORT_START.finditer(self.text):
            if first is None or start.start() < first.start():
                self._fail(start.start(), "a port line stands before any record: the start of the capture is cut off")
            if not _PORT.match(self.text, start.start()):
                line = self.text[start.start() + 1 : start.start() + 200].partition("\n")[0]
                self._fail(start.start(), f"this port line is cut short or damaged: {line!r}")

    def _pair_ends(self) -> None:
        """Checks that the two ends of each cable agree, and adds an end that was left out."""
        devices = self.devices
        last = next(reversed(devices.values()), None)
        for reference, device in tuple(devices.items()):
            for port, peer_reference, peer_port, description, rate in tuple(device.ends.values()):
                peer = devices.get(peer_reference) or self._absent_record(device, port, peer_reference, description)
                far = peer.ends.get(peer_port)
                if far is None:
                    if peer is last:
                        cause = f"the capture is cut short: its last record, {self._name(peer)}, lacks port {peer_port}"
                        self._fail(peer.offset, cause)
                    peer.ends[peer_port] = (peer_port, reference, port, device.description, rate)
                elif far[1] != reference or far[2] != port:
                    self._fail(
                        self._port_offset(device, port),
                        f"port {port} of {self._name(device)} leads to port {peer_port} of {self._name(peer)}, "
                        f"which says that it leads to port {far[2]} of {far[1]}",
                        "The fabric changed during the scan, or two devices share a GUID. Capture again.",
                    )

    def _absent_record(self, device: _Device, port: str, peer: str, description: str) -> _Device:
        """An aggregation node is part of its switch, so its record says nothing. Any other may have."""
        if peer[0] != "H" or "Aggregation Node" not in description:
            absent = {end[1] for each in self.devices.values() for end in each.ends.values()} - self.devices.keys()
            self._fail(
                self._port_offset(device, port),
                f"the capture is cut short or incomplete: port {port} of {self._name(device)} leads to {peer}, "
                f"which has no record ({counted(len(absent), 'record')} missing in all)",
            )
        message = f"{self.origin} is incomplete: aggregation node {peer} has no record. No host depends on it."
        self.findings[:] = [Finding("partial-capture", message)]
        return self.devices.setdefault(peer, _Device(peer[2:].lower().zfill(16), description, "1", {}, 0))

    def _port_offset(self, device: _Device, port: str) -> int:
        return max(device.offset, self.text.find(f"\n[{port}]", device.offset))

    @staticmethod
    def _name(device: _Device) -> str:
        return f"'{device.description}' (0x{device.guid})"

    def _switch(self, device: _Device) -> Switch:
        edges: dict[str, list[EdgeCable]] = {"H": [], "R": []}
        links: list[Link] = []
        guid, devices = device.guid, self.devices
        for port, reference, peer_port, description, rate in device.ends.values():
            peer = devices[reference]
            if reference[0] != "S":
                # ibnetdiscover applies its own --node-name-map to this line, but not to the adapter's record.
                edges[reference[0]].append((int(port), peer.guid, int(peer_port), rate, description.strip()))
            elif guid < peer.guid or (peer is device and int(port) <= int(peer_port)):
                links.append((int(port), peer.guid, int(peer_port), rate))
        return Switch.model_construct(
            id=guid,
            description=device.description,
            ports=int(device.ports),
            adapters=sorted(edges["H"]),
            links=sorted(links),
            routers=sorted(edges["R"]),
        )
