"""Finding words and phrases in a paper's sentences, whatever their case and accents.

A paper's concordance lists each word with its places, in blocks by the word's first letter. A
search reads one small block of each paper, and works alike on every database.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from annotator.domain.errors import UserError

Numbers = NDArray[np.int64]

MOST_WORDS = 12
_SENTENCE_BITS = 14  # a place is the sentence's position, then the word's in this many bits
PAPER_BITS = 24  # a sentence's address is its paper's row id, then its position in this many bits

# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+")
_TERM = re.compile(r'["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+)')
_OTHER_INITIALS = 64


class QueryError(UserError):
    """Words that cannot be searched for."""


@dataclass(frozen=True)
class Term:
    """Words that follow one another. With `open_ended`, the last need only begin a word."""

    words: tuple[str, ...]
    open_ended: bool = False

    def pattern(self, number: int) -> str:
        is_last = number == len(self.words) - 1
        return re.escape(self.words[number]) + (r"\S*" if self.open_ended and is_last else "")


@lru_cache(maxsize=20_000)
def _fold(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word).casefold()
    return "".join(each for each in letters if not unicodedata.combining(each) and each != " ")


def words_of(text: str) -> list[str]:
    return [word for each in _WORD.findall(text) if (word := _fold(each))]


def initial(word: str) -> int:
    code = ord(word[0])
    return code if code < 128 else 128 + code % _OTHER_INITIALS


def parse_terms(query: str) -> tuple[Term, ...]:
    """Every term must occur. Quotation marks make a phrase, and a final * any ending."""
    typed = [phrase or word for phrase, word in _TERM.findall(query)]
    terms = [Term(tuple(words_of(each)), each.rstrip().endswith("*")) for each in typed]
    terms = [each for each in dict.fromkeys(terms) if each.words]
    if query.strip() and not terms:
        raise QueryError("Search looks for letters and digits, and there are none in that.")
    if sum(len(each.words) for each in terms) > MOST_WORDS:
        raise QueryError(f"Search for {MOST_WORDS} words at most.")
    return tuple(terms)


def concordance(sentences: Iterable[str]) -> dict[int, str]:
    """By initial: a line for each word, with its places."""
    places: dict[str, list[str]] = defaultdict(list)
    last = (1 << _SENTENCE_BITS) - 2  # so that no phrase runs on into the next sentence
    for position, text in enumerate(sentences):
        for number, word in enumerate(words_of(text)):
            places[word].append(str(position << _SENTENCE_BITS | min(number, last)))
    blocks: dict[int, str] = defaultdict(str)
    for word, found in places.items():
        blocks[initial(word)] += f"\n{word} {' '.join(found)}"
    return blocks


def sentences_with(term: Term, blocks: Mapping[int, Sequence[tuple[int, str]]]) -> Numbers:
    """Addresses, some repeated. `blocks` has each paper's row id and block, by initial."""
    starts = _places(term.pattern(0), blocks[initial(term.words[0])])
    for number, word in enumerate(term.words[1:], 1):
        following = _places(term.pattern(number), blocks[initial(word)])
        starts = starts[among(starts + number, following)]
    return starts >> _SENTENCE_BITS


def among(values: Numbers, others: Numbers) -> NDArray[np.bool_]:
    """As `np.isin`, but several times faster on numbers that are nearly in order."""
    ordered = np.append(np.sort(others, kind="stable"), -1)
    found: NDArray[np.bool_] = ordered[np.searchsorted(ordered[:-1], values)] == values
    return found


def _places(pattern: str, blocks: Sequence[tuple[int, str]]) -> Numbers:
    line = re.compile(rf"\n{pattern} (.*)")
    found = {paper: " ".join(lines) for paper, block in blocks if (lines := line.findall(block))}
    papers = np.array(list(found), np.int64) << (PAPER_BITS + _SENTENCE_BITS)
    counts = [text.count(" ") + 1 for text in found.values()]
    places: Numbers = np.fromstring(" ".join(found.values()), np.int64, sep=" ")
    return np.repeat(papers, counts) + places


def marked(text: str, terms: Sequence[Term], also: tuple[int, int] = (0, 0)) -> list["Piece"]:
    """The text in pieces, cut where a term or the span `also` begins or ends."""
    spans = [(match.span(), word) for match in _WORD.finditer(text) if (word := _fold(match[0]))]
    hits = [
        (spans[first][0][0], spans[first + len(term.words) - 1][0][1])
        for term in terms
        for first in range(len(spans) - len(term.words) + 1)
        if all(
            re.fullmatch(term.pattern(number), spans[first + number][1])
            for number in range(len(term.words))
        )
    ]
    cuts = sorted({0, len(text), *also, *(edge for hit in hits for edge in hit)})
    return [
        Piece(text[start:end], any(a <= start < b for a, b in hits), also[0] <= start < also[1])
        for start, end in pairwise(cuts)
    ]


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    is_hit: bool
    is_citation: bool
