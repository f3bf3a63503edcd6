"""Query strategies: which unlabelled units, or papers, would teach the model most."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from random import Random
from statistics import fmean

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.domain.wording import nearest
from annotator.learning.review import Scored

NEAR_DUPLICATE = 0.8  # the share of their words that two sentences have in common
PAPER_SHARE = 0.25  # a paper is judged by this share of its units, the most useful ones


@dataclass(frozen=True, slots=True)
class Candidate:
    """An unlabelled unit. `margin` is the lead of its best guess over its second."""

    paper: str
    unit: str
    text: str
    guess: str  # of a set, the label that has been given least
    margin: float


# From candidates and the count of each label given so far, to their indices, most useful first.
Strategy = Callable[[Sequence[Candidate], Mapping[str, int], Random], list[int]]


def random(pool: Sequence[Candidate], counts: Mapping[str, int], chance: Random) -> list[int]:
    """Any order: the baseline, and the only strategy that gives a representative sample."""
    return chance.sample(range(len(pool)), len(pool))


def margin(pool: Sequence[Candidate], counts: Mapping[str, int], chance: Random) -> list[int]:
    """Smallest margin first, with ties in random order."""
    return sorted(random(pool, counts, chance), key=lambda index: pool[index].margin)


def balanced(pool: Sequence[Candidate], counts: Mapping[str, int], chance: Random) -> list[int]:
    """Smallest margin, taking turns by guessed label, the rarest label first."""
    queues = defaultdict(list)
    for index in margin(pool, counts, chance):
        queues[pool[index].guess].append(index)
    rarest_first = sorted(queues, key=lambda label: (counts.get(label, 0), len(queues[label])))
    turns = zip_longest(*(queues[label] for label in rarest_first))
    return [index for turn in turns for index in turn if index is not None]


STRATEGIES: dict[str, Strategy] = {"random": random, "margin": margin, "balanced": balanced}


def find_strategy(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise UserError(f"There is no strategy “{name}”. {nearest(name, list(STRATEGIES))}")
    return STRATEGIES[name]


def rank_units(
    scheme: Scheme, pairs: Sequence[Scored], strategy: str, size: int, seed: int = 0
) -> list[tuple[str, str]]:
    """Up to `size` unlabelled units as (paper id, unit id), the most useful first."""
    ranked = _ranked(scheme, pairs, strategy, seed)
    return [(each.paper, each.unit) for each in distinct(ranked, size)]


def rank_papers(scheme: Scheme, pairs: Sequence[Scored], strategy: str, seed: int = 0) -> list[str]:
    """The papers that still have unlabelled units, the most useful first."""
    places = defaultdict(list)
    for place, candidate in enumerate(_ranked(scheme, pairs, strategy, seed)):
        places[candidate.paper].append(place)
    return sorted(
        places, key=lambda paper: fmean(places[paper][: 1 + int(len(places[paper]) * PAPER_SHARE)])
    )


def distinct(ranked: Iterable[Candidate], size: int) -> list[Candidate]:
    """The first `size` candidates that are not near duplicates of an earlier one."""
    batch: list[Candidate] = []
    taken: list[frozenset[str]] = []
    for candidate in ranked:
        if len(batch) >= size:
            break
        words = frozenset(re.findall(r"[^\W\d]+", candidate.text.casefold()))
        if not any(_nearly_equal(words, other) for other in taken):
            batch.append(candidate)
            taken.append(words)
    return batch


def rarest(scheme: Scheme, value: str, counts: Mapping[str, int]) -> str:
    return min(scheme.split(value), key=lambda name: counts.get(name, 0))


def _nearly_equal(words: frozenset[str], other: frozenset[str]) -> bool:
    shared = len(words & other)
    return shared >= NEAR_DUPLICATE * (len(words) + len(other) - shared)


def _ranked(scheme: Scheme, pairs: Sequence[Scored], strategy: str, seed: int) -> list[Candidate]:
    rank = find_strategy(strategy)
    counts: Counter[str] = Counter()
    pool = []
    for labelled, suggestions in pairs:
        if labelled.purpose == "practice":
            continue
        given = {each.unit: each.label for each in labelled.labels if each.round == 1}
        given |= {each.unit: each.label for each in labelled.decisions}
        counts.update(name for value in given.values() for name in scheme.split(value))
        guessed = {each.unit: each.guesses for each in suggestions if each.guesses}
        for unit in labelled.units(scheme.unit):
            if (
                unit.id in guessed
                and unit.id not in given
                and unit.id not in (labelled.drawn or ())
            ):
                best, *others = guessed[unit.id]
                lead = best.confidence - (others[0].confidence if others else 0)
                pool.append(
                    Candidate(labelled.paper.id, unit.id, unit.sentence.text, best.label, lead)
                )
    if scheme.multiple:
        pool = [replace(each, guess=rarest(scheme, each.guess, counts)) for each in pool]
    return [pool[index] for index in rank(pool, counts, Random(seed))]
