"""The cue-phrase grammar: patterns over words, word sets and parts of speech.

A pattern is a row of items. An item is a word (which also matches its inflections), `@SET`,
`#TAG`, `^` for the sentence's start or `...` for a short gap. `a|b` is either, `a?` is optional.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from annotator.learning.tokens import CITE, NUM, SELF, SYM, tokenise

START, ANY = "^", "*"
GAP = 4  # the most words that `...` skips
MAX_FORMS = 2_000  # of one pattern, from its optional items and gaps
MAX_MATCH = 24  # words; it keeps parsing linear even when sets refer to each other in a circle
_REMEMBERED = 50_000  # words

_SYMBOL = re.compile(rf"@\w+|#[A-Z$]+|\^|{CITE}|{SELF}|{NUM}|{SYM}")


class PatternError(ValueError):
    """A pattern that cannot be compiled. The message completes "the pattern …"."""


class Match(NamedTuple):
    """Words `start` up to `end` are an instance of the rule `name`."""

    name: str
    start: int
    end: int


_match = partial(tuple.__new__, Match)  # twice as quick as `Match`, and there is one a word


@dataclass(slots=True)
class _Node:
    names: list[str] = field(default_factory=list)  # the rules that are complete here
    following: dict[str, "_Node"] = field(default_factory=dict)


_Edge = tuple[str, int]  # a symbol or a rule, and how many words it covers
_Chart = Sequence[Sequence[_Edge]]  # what starts at each word


@dataclass(frozen=True, slots=True)
class _Word:
    """What a word matches by itself."""

    symbols: Sequence[_Edge]
    edges: Sequence[_Edge]  # those, and the word sets that it is in
    found: Sequence[_Edge]
    openings: Sequence[Mapping[str, _Node]]  # how the longer patterns that it opens go on


class Grammar:
    """Named rules in one trie. A rule named `@X` can stand in the patterns of others."""

    def __init__(self) -> None:
        self._root = _Node()
        self._symbols: set[str] = set()
        self._words: dict[tuple[str, ...], _Word] = {}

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
        self._words.clear()
        node = self._root
        for symbol in symbols:
            self._symbols.add(symbol)
            node = node.following.setdefault(symbol, _Node())
        if name not in node.names:
            node.names.append(name)

    def find(self, readings: Sequence[tuple[str, ...]], sets: Iterable[Match] = ()) -> list[Match]:
        """Every match in a sentence, given the symbols that each word can be read as.

        `sets` are the matches of another grammar, whose word sets this one's patterns may name.

        It works from the right, so that all that starts after a word is known when we get to it.
        Most words start nothing longer than themselves, and what they match then is remembered.
        """
        chart: list[Sequence[_Edge]] = [()] * (len(readings) + 1)
        matches: list[Match] = []
        found: Sequence[_Edge]
        given: dict[int, list[_Edge]] = {}
        for each in sets:
            if each.name in self._symbols:
                given.setdefault(each.start, []).append((each.name, each.end - each.start))
        for start in reversed(range(len(readings))):
            word = self._words.get(readings[start]) or self._remember(readings[start])
            if (
                start == 0
                or start in given
                or (word.openings and _leads_on(word.openings, start + 1, chart, start + MAX_MATCH))
            ):
                root = self._root.following.get(START) if start == 0 else None
                edges = [*word.symbols, *given.get(start, ())]
                chart[start], found = self._starting(edges, start, chart, root)
            else:
                chart[start], found = word.edges, word.found
            for name, length in found:
                matches.append(_match((name, start, start + length)))
        matches.reverse()
        return matches

    def _starting(
        self, edges: list[_Edge], start: int, chart: _Chart, second_root: _Node | None = None
    ) -> tuple[list[_Edge], list[_Edge]]:
        """The symbols and word sets that start at a word, and the rules that do."""
        found, seen, firsts = [], set(), self._root.following
        stack: list[tuple[_Node, int]] = []
        for symbol, length in edges:  # grows while we read it, as word sets are recognised
            if symbol in firsts:
                stack.append((firsts[symbol], length))
            if second_root and symbol in second_root.following:
                stack.append((second_root.following[symbol], length))
            while stack:
                node, length = stack.pop()
                for name in node.names:
                    if (edge := (name, length)) not in seen:
                        seen.add(edge)
                        if name[0] == "@":
                            edges.append(edge)
                        if "|" not in name:
                            found.append(edge)
                if (following := node.following) and length < MAX_MATCH:
                    for next_symbol, more in chart[start + length]:
                        if next_symbol in following:
                            stack.append((following[next_symbol], length + more))
        return edges, found

    def _remember(self, reading: tuple[str, ...]) -> _Word:
        if len(self._words) >= _REMEMBERED:
            self._words.clear()
        # Symbols that no pattern has make no difference, so most rare words are alike.
        symbols = tuple(each for each in reading if each in self._symbols)
        if not (word := self._words.get(symbols)):
            own = [(symbol, 1) for symbol in symbols]
            edges, found = self._starting([*own], 0, [(), ()])
            nodes = (self._root.following.get(symbol) for symbol, _ in edges)
            openings = [node.following for node in nodes if node and node.following]
            word = self._words[symbols] = _Word(own, edges, found, openings)
        self._words[reading] = word
        return word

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


def _leads_on(openings: Iterable[Mapping[str, _Node]], at: int, chart: _Chart, limit: int) -> bool:
    """Whether a rule can be completed by going on from one of these, with the word `at`."""
    for following in openings:
        for symbol, length in chart[at]:
            if symbol in following:
                node = following[symbol]
                if node.names or (
                    at + length < limit and _leads_on([node.following], at + length, chart, limit)
                ):
                    return True
    return False


def _symbols(text: str) -> tuple[str, ...]:
    return (text,) if _SYMBOL.fullmatch(text) else tuple(token.word for token in tokenise(text))
