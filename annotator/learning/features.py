"""A paper as matrices. Nothing here depends on labels or on other papers, so it is cached."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from threading import Lock
from zlib import crc32

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from annotator.domain.paper import Paper, UnitKind
from annotator.learning.analysis import analyse
from annotator.learning.citation_signals import describe_citations
from annotator.learning.lexicon import Lexicon, Role, for_language
from annotator.learning.sentence_signals import content_words, describe_sentences
from annotator.learning.signals import FACTS, GROUPS, PUBLISHED, Clue, Description, kind_of

Floats = NDArray[np.floating]
Indices = NDArray[np.integer]

# Columns are hashes, in four ranges: published signals, our other signals, cited works and n-grams.
PUBLISHED_END, WORKS_START, SIGNALS_END, COLUMNS = 2**20, 2 * 2**20, 3 * 2**20, 2**23
CACHED_SENTENCES = 110_000

# The signals whose distance from a unit says something: where the last "we" or citation was.
LANDMARKS = (
    "phrase=FIRST_PERSON",
    "self-citation=no",
    "self-citation=yes",
    "any-agent=US",
    "any-agent=THEM",
    "any-agent=GENERAL",
    "phrase=HERE",
    "phrase=HOWEVER",
)


@dataclass(frozen=True, eq=False)
class Features:
    """Every matrix has a row for each unit."""

    present: sparse.csr_array  # which signals and n-grams the unit has
    roles: Floats  # a column for each of the lexicon's roles
    landmarks: NDArray[np.bool_]
    topics: sparse.csr_array  # units that share a column are about the same thing
    positions: Indices
    paragraphs: Indices
    sections: Indices
    clues: Sequence[Sequence[Clue]]
    facts: Sequence[Sequence[str]]
    words: Sequence[Sequence[str]]  # of each sentence of the paper

    def __len__(self) -> int:
        return len(self.positions)


@lru_cache(maxsize=10_000)
def signal_column(signal: str) -> int:
    kind = kind_of(signal)
    start = (
        0 if kind in PUBLISHED else WORKS_START if kind in GROUPS["cited-work"] else PUBLISHED_END
    )
    return start + crc32(signal.encode()) % PUBLISHED_END


def _key(paper: Paper, kind: UnitKind, lexicon: Lexicon, groups: frozenset[str]) -> object:
    return paper.title, paper.sections, paper.references, paper.language, kind, lexicon, groups


@cached(
    LRUCache(CACHED_SENTENCES, lambda features: max(len(features.words), len(features)) + 5),
    key=_key,
    lock=Lock(),
)
def extract(paper: Paper, kind: UnitKind, lexicon: Lexicon, groups: frozenset[str]) -> Features:
    """The features of the paper's units, of the given feature groups only."""
    lexicon = for_language(lexicon, paper.language)
    analyses = [analyse(lexicon, e.sentence.text, e.sentence.citations) for e in paper.sentences]
    units = paper.units(kind)
    describe = describe_sentences if kind == "sentence" else describe_citations
    descriptions = [each.keeping(groups) for each in describe(paper, analyses, lexicon)]
    topics = [
        {unit.citation.reference or unit.id}
        if unit.citation
        else set(content_words(analyses[unit.position]))
        for unit in units
    ]
    return Features(
        present=_present(descriptions),
        roles=_role_scores(lexicon.roles, descriptions),
        landmarks=_have(descriptions, LANDMARKS),
        topics=_weighted_topics(topics),
        positions=np.array([unit.position for unit in units], dtype=np.int32),
        paragraphs=np.array([unit.paragraph for unit in units], dtype=np.int32),
        sections=np.array([unit.section for unit in units], dtype=np.int32),
        clues=[tuple(each.clues) for each in descriptions],
        facts=[tuple(e for e in FACTS if e in each.signals) for each in descriptions],
        words=[tuple(analysis.words) for analysis in analyses],
    )


def binary_rows(rows: Iterable[Collection[int]], width: int) -> sparse.csr_array:
    columns: list[int] = []
    ends = [0]
    for row in rows:
        columns += sorted(row)
        ends.append(len(columns))
    parts = np.ones(len(columns), np.bool_), np.array(columns, np.int32), np.array(ends, np.int32)
    return sparse.csr_array(parts, shape=(len(ends) - 1, width))


def _present(descriptions: Sequence[Description]) -> sparse.csr_array:
    """As `binary_rows` would give it. A paper has tens of thousands of n-grams."""
    ngrams, signals = [e.ngrams for e in descriptions], [e.signals for e in descriptions]
    hashes = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(ngrams))), np.int64)
    of_signals = np.fromiter(map(signal_column, chain.from_iterable(signals)), np.int64)
    columns = np.append(SIGNALS_END + hashes % (COLUMNS - SIGNALS_END), of_signals)
    rows = np.arange(len(descriptions) + 1, dtype=np.int64)
    sizes = np.array([*map(len, ngrams), *map(len, signals)], np.int64)
    cells = np.sort(np.repeat(np.tile(rows[:-1], 2), sizes) * COLUMNS + columns)
    cells = cells[np.diff(cells, prepend=-1) > 0]
    ends = np.searchsorted(cells, rows * COLUMNS).astype(np.int32)
    parts = np.ones(len(cells), np.bool_), (cells % COLUMNS).astype(np.int32), ends
    return sparse.csr_array(parts, shape=(len(descriptions), COLUMNS))


def _have(descriptions: Sequence[Description], signals: Sequence[str]) -> NDArray[np.bool_]:
    columns = {signal: column for column, signal in enumerate(signals)}
    have = np.zeros((len(descriptions), len(signals)), np.bool_)
    wanted = set(signals)
    held = [each.signals & wanted for each in descriptions]
    rows = [row for row, each in enumerate(held) for _ in each]
    have[rows, [columns[signal] for each in held for signal in each]] = True
    return have


def _role_scores(roles: Mapping[str, Role], descriptions: Sequence[Description]) -> Floats:
    signals = sorted({e.lstrip("!") for role in roles.values() for c in role for e in c.split()})
    held = dict(zip(signals, _have(descriptions, signals).T, strict=True))
    held["always"] = np.ones(len(descriptions), np.bool_)
    # Most conditions cannot hold anywhere in a short paper, and trying them is most of its cost.
    absent = set(signals).difference(["always"], *(each.signals for each in descriptions))
    scores = np.zeros((len(descriptions), len(roles)), np.float32)
    for column, role in enumerate(roles.values()):
        for condition, weight in role.items():
            if absent.isdisjoint(needed := condition.split()):
                parts = [held[each.lstrip("!")] != each.startswith("!") for each in needed]
                scores[:, column] += weight * np.all(parts, axis=0)
    return scores


def _weighted_topics(topics: Sequence[Collection[str]]) -> sparse.csr_array:
    """Rows of unit length, in which a topic weighs more the fewer units have it."""
    columns = {topic: index for index, topic in enumerate(sorted(set().union(*topics)))}
    rows = binary_rows(([columns[each] for each in row] for row in topics), len(columns) + 1)
    rarity = np.log((len(topics) + 1) / (rows.sum(axis=0) + 0.5))
    weighted = sparse.csr_array(rows.multiply(rarity), dtype=np.float32)
    return normalize(weighted) if topics else weighted
