"""Judging stored out-of-fold suggestions against people's labels, without training again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotator.domain.gold import decisions_of, votes
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Guess, Suggestion
from annotator.learning.codes import code_of, name_of
from annotator.learning.examples import truth
from annotator.learning.scores import Outcome, repeat_previous, score

Scored = tuple[LabelledPaper, Sequence[Suggestion]]

DISPUTE_CONFIDENCE = 0.8


@dataclass(frozen=True, slots=True)
class Mistake:
    """A label that the model confidently disputes. `annotator` is None for gold."""

    paper: str
    unit: str
    annotator: str | None
    given: str
    guessed: str
    confidence: float


def quality(scheme: Scheme, pairs: Sequence[Scored]) -> dict[str, Any]:
    """The shape of an evaluation. `live` and `repeat-previous` are for sentence schemes only."""
    default: list[Outcome] = []
    live: list[Outcome] = []
    truths = []
    for labelled, suggestions in pairs:
        by_unit = {each.unit: each for each in suggestions if _is_current(scheme, each)}
        units = labelled.paper.units(scheme.unit)
        read = without_bulk(labelled)
        given = {row: e for row, e in truth(scheme, read).items() if units[row].id in by_unit}
        if given:
            truths.append(given)
        for row, label in given.items():
            suggestion = by_unit[units[row].id]
            previous = given.get(row - 1)
            name = "" if previous is None else name_of(scheme, previous)
            following = suggestion.after.get(name, suggestion.guesses)
            default.append(_outcome(scheme, label, suggestion.guesses[0], previous))
            live.append(_outcome(scheme, label, following[0], previous))
    counts = Counter(outcome.given for outcome in default)
    commonest = max(counts, key=counts.__getitem__, default=0)
    always = [each._replace(guessed=commonest, confidence=None) for each in default]
    outcomes = {"default": default, "most-frequent": always}
    if scheme.unit == "sentence":
        outcomes["live"] = live
        outcomes["repeat-previous"] = [
            outcome for given in truths for outcome in repeat_previous(given, commonest)
        ]
    return {
        "units": len(default),
        "papers": len(truths),
        "models": {name: score(scheme, each) for name, each in outcomes.items()},
    }


def without_bulk(labelled: LabelledPaper) -> LabelledPaper:
    """Labels accepted in bulk are the model's own guesses, perhaps unread: no fair test."""
    return replace(labelled, labels=tuple(each for each in labelled.labels if each.how != "bulk"))


def likely_mistakes(scheme: Scheme, pairs: Sequence[Scored]) -> list[Mistake]:
    """The most confidently disputed labels first. Adjudicated units have had their second look."""
    mistakes = []
    for labelled, suggestions in pairs:
        if labelled.purpose == "practice":
            continue
        decided = decisions_of(labelled)
        voted = votes(labelled)
        for suggestion in suggestions:
            if not _is_current(scheme, suggestion):
                continue
            best, unit = suggestion.guesses[0], suggestion.unit
            said: dict[str | None, str] = {e.annotator: e.label for e in voted.get(unit, ())}
            if gold := decided.get(unit):
                said = {None: gold.label} if gold.basis == "imported" else {}
            mistakes += [
                Mistake(labelled.paper.id, unit, annotator, given, best.label, best.confidence)
                for annotator, given in said.items()
                if given != best.label and best.confidence >= DISPUTE_CONFIDENCE
            ]
    return sorted(mistakes, key=lambda mistake: -mistake.confidence)


def _is_current(scheme: Scheme, suggestion: Suggestion) -> bool:
    """A stored suggestion may name a label that the scheme has since renamed or dropped."""
    lists = (suggestion.guesses, *suggestion.after.values())
    return all(guesses and code_of(scheme, guesses[0].label) is not None for guesses in lists)


def _outcome(scheme: Scheme, given: int, guess: Guess, previous: int | None) -> Outcome:
    guessed = code_of(scheme, guess.label)
    assert guessed is not None
    return Outcome(given, guessed, guess.confidence, previous)
