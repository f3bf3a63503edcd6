"""Cue phrases learnt from the words that annotators gave as evidence."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from annotator.domain.language import breaks_unspaced
from annotator.domain.scheme import Scheme
from annotator.learning.batch import Batch
from annotator.learning.examples import TrainingPaper
from annotator.learning.features import Floats
from annotator.learning.tagging import tag
from annotator.learning.tokens import CITE, CITED, SELF, tokenise

MAX_WORDS = 8  # anything longer is a quotation, and will not occur again
Words = tuple[str, ...]


class CuePhrase(NamedTuple):
    label: str
    phrase: str
    count: int  # type: ignore[assignment]  # the times it was given; hides tuple.count


class Hit(NamedTuple):
    label: int
    start: int
    end: int


@dataclass(frozen=True)
class EvidenceCues:
    # For each phrase and each of its labels, how often each group of papers gave it.
    given: Mapping[Words, Mapping[int, Counter[str]]]

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return frozenset(phrase[0] for phrase in self.given)

    def find(self, sentence: Sequence[str], ignoring: str | None = None) -> Iterator[Hit]:
        """The phrases in a sentence, without those that only the group `ignoring` gave."""
        words = _without_self(sentence)
        for start, word in enumerate(words):
            if word in self._first_words:
                for end in range(start + 1, min(start + MAX_WORDS, len(words)) + 1):
                    for label, groups in self.given.get(words[start:end], {}).items():
                        if len(groups) > (ignoring in groups):
                            yield Hit(label, start, end)

    def columns(self, batch: Batch, labels: int, groups: Sequence[str] | None = None) -> Floats:
        """One feature a label: whether the unit's sentence has one of its phrases.

        In training, give each paper's group. Its own evidence would match it without fail, and
        teach the model to trust the feature more than it deserves.
        """
        found = np.zeros((len(batch), labels))
        for index, paper in enumerate(batch.papers if self.given else ()):
            for row, position in enumerate(paper.positions, int(batch.starts[index])):
                for hit in self.find(paper.words[position], groups[index] if groups else None):
                    found[row, hit.label] = 1
        return found

    def listed(self, scheme: Scheme) -> tuple[CuePhrase, ...]:
        """The most often given first."""
        phrases = [
            CuePhrase(scheme.names[label], _written(words), groups.total())
            for words, labels in self.given.items()
            for label, groups in labels.items()
        ]
        return tuple(sorted(phrases, key=lambda each: (-each.count, each.label, each.phrase)))


def learn_cues(
    scheme: Scheme, sample: Sequence[TrainingPaper], struck: Collection[tuple[str, str]]
) -> EvidenceCues:
    given: dict[Words, dict[int, Counter[str]]] = defaultdict(dict)
    for paper in sample:
        for passage in (each for example in paper.examples for each in example.evidence):
            words = phrase_of(passage.text)
            if words and (passage.label, _written(words)) not in struck:
                label = scheme.names.index(passage.label)
                given[words].setdefault(label, Counter())[paper.group] += 1
    return EvidenceCues(dict(given))


def phrase_of(evidence: str) -> Words:
    """The words without citations or punctuation at either end; empty when they make no cue."""
    words = _without_self([token.word for token in tokenise(evidence)])
    kept = [index for index, word in enumerate(words) if word[0].isalpha() and word not in CITED]
    phrase = words[kept[0] : kept[-1] + 1] if kept else ()
    only_article = len(phrase) == 1 and tag(phrase)[0] in ("DT", "CD", "SYM")
    return () if only_article or len(phrase) > MAX_WORDS else phrase


def _written(words: Words) -> str:
    return words[0] + "".join(b if breaks_unspaced(a, b) else f" {b}" for a, b in pairwise(words))


def _without_self(words: Sequence[str]) -> Words:
    """Evidence is plain text, in which a self-citation looks like any other."""
    return tuple(CITE if word == SELF else word for word in words)
