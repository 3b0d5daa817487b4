"""Devices describe themselves, so their text must stay text wherever it is shown."""

import re

# Control codes, line breaks of every kind, and marks that reorder what follows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*\[\]~|$!]|(?<![^\W_])_|_(?![^\W_])")
# What a forge turns into a mention, a reference, a link, an emoji or [skip ci].
# An invisible word joiner breaks each up.
_MAGIC = re.compile(r"(?<=[@#!%&~^])(?=[\w\"])|(?<=:)(?=[\w/+-])|(?<=\[)(?=[a-z])|(?<=www)(?=\.)|(?<=GH)(?=-\d)", re.I)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def line(text: str) -> str:
    """One line, with no terminal escape."""
    return _CONTROL.sub("?", text)


def unlinked(text: str) -> str:
    """For a commit message, in which forges act on mentions and references but render no Markdown."""
    return _MAGIC.sub("\u2060", line(text))


def markdown(text: str) -> str:
    """For the middle of a line or a table cell."""
    return _MARKUP.sub(r"\\\g<0>", unlinked(text)).translate(_ENTITIES)
