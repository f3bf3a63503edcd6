"""The cue-phrase grammar: patterns over words, word sets and parts of speech.

A pattern is a row of items. An item is a word (which also matches its inflections), `@SET`,
`#TAG`, `^` for the sentence's start or `...` for a short gap. `a|b` is either, `a?` is optional.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from annotator.learning.tokens import CITE, NUM, SELF, SYM, tokenise

START, ANY = "^", "*"
GAP = 4  # the most words that `...` skips
MAX_FORMS = 2_000  # of one pattern, from its optional items and gaps
MAX_MATCH = 24  # words; it keeps parsing linear even when sets refer to each other in a circle

_SYMBOL = re.compile(rf"@\w+|#[A-Z$]+|\^|{CITE}|{SELF}|{NUM}|{SYM}")


class PatternError(ValueError):
    """A pattern that cannot be compiled. The message completes "the pattern …"."""


class Match(NamedTuple):
    """Words `start` up to `end` are an instance of the rule `name`."""

    name: str
    start: int
    end: int


@dataclass(slots=True)
class _Node:
    names: list[str] = field(default_factory=list)  # the rules that are complete here
    following: dict[str, "_Node"] = field(default_factory=dict)


class Grammar:
    """Named rules in one trie. A rule named `@X` can stand in the patterns of others."""

    def __init__(self) -> None:
        self._root = _Node()

    def add(self, name: str, pattern: str) -> None:
        choices = [self._forms(item) for item in pattern.split()]
        if prod(map(len, choices)) > MAX_FORMS:
            raise PatternError("has too many optional items and gaps. Split it in two")
        forms = [sum(parts, ()) for parts in product(*choices)]
        if not all(set(form) - {ANY, START} for form in forms):
            raise PatternError("can match no word at all. Give it a word that is not optional")
        for form in forms:
            self.add_symbols(name, form)

    def add_symbols(self, name: str, symbols: Iterable[str]) -> None:
        node = self._root
        for symbol in symbols:
            node = node.following.setdefault(symbol, _Node())
        if name not in node.names:
            node.names.append(name)

    def find(self, readings: Sequence[Iterable[str]]) -> list[Match]:
        """Every match in a sentence, given the symbols that each word can be read as.

        It works from the right, so that all that starts after a word is known when we get to it.
        """
        chart: list[list[tuple[str, int]]] = [[] for _ in range(len(readings) + 1)]
        matches: list[Match] = []
        for start in reversed(range(len(readings))):
            roots = [self._root]
            if start == 0 and START in self._root.following:
                roots.append(self._root.following[START])
            edges = chart[start] = [(symbol, start + 1) for symbol in readings[start]]
            found = set()
            for edge in edges:  # grows while we read it, as word sets are recognised
                nodes = [root.following[edge[0]] for root in roots if edge[0] in root.following]
                if not nodes:
                    continue
                for match in _complete(nodes, edge[1], chart, start + MAX_MATCH):
                    if match not in found:
                        found.add(match)
                        if match[0][0] == "@":
                            edges.append(match)
                        if "|" not in match[0]:
                            matches.append(Match(match[0], start, match[1]))
        matches.reverse()
        return matches

    def _forms(self, item: str) -> list[tuple[str, ...]]:
        """The rows of symbols that an item can stand for."""
        if item in ("...", "…"):
            return [(ANY,) * length for length in range(GAP + 1)]
        optional = item.endswith("?") and item != "?"
        body = item[:-1] if optional else item
        options = [_symbols(each) for each in body.split("|")]
        if len(options) > 1:
            if not all(options):
                raise PatternError(f"has an empty choice in “{item}”. Put a word on each side of |")
            for option in options:
                self.add_symbols(f"@{body}", option)
            options = [(f"@{body}",)]
        return [*options, ()] if optional else options


def _complete(
    nodes: Iterable[_Node], end: int, chart: Sequence[Sequence[tuple[str, int]]], limit: int
) -> Iterator[tuple[str, int]]:
    """The rules that can be completed from these nodes, each with its end."""
    stack = [(node, end) for node in nodes]
    while stack:
        node, end = stack.pop()
        for name in node.names:
            yield name, end
        if (following := node.following) and end < limit:
            stack += [(following[s], after) for s, after in chart[end] if s in following]


def _symbols(text: str) -> tuple[str, ...]:
    return (text,) if _SYMBOL.fullmatch(text) else tuple(token.word for token in tokenise(text))
