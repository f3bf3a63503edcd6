"""Whose suggestions a paper shows: the named model's that the lead chose, and the learner's for
the units on which that has none.

The caller answers for blindness.
"""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from annotator.domain.evidence import Evidence, locate
from annotator.domain.paper import Paper
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import Scheme
from annotator.services.core.named_models import read_predictions
from annotator.services.core.schemes import load_scheme
from annotator.services.labelling.suggestions import suggestions_for
from annotator.storage.history import stored_evidence
from annotator.storage.papers import load_paper
from annotator.storage.scope import in_scope
from annotator.storage.tables.learning import StoredSuggestions
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.papers import UnitRow

_CHOSEN = select(NamedModel).where(
    NamedModel.scheme == bindparam("scheme"),
    NamedModel.shown,
    select(PredictionRow.unit_id)
    .join(UnitRow, UnitRow.id == PredictionRow.unit_id)
    .where(PredictionRow.paper_id == bindparam("paper"), PredictionRow.model_id == NamedModel.id)
    .where(PredictionRow.label.is_not(None), in_scope(bindparam("scheme")))
    .exists(),
)


class Suggester(NamedTuple):
    """At least one of the two."""

    named: NamedModel | None
    own: StoredSuggestions | None


@dataclass(frozen=True)
class Shown:
    """A paper's suggestions in one scheme."""

    version: str
    model: str
    is_named: bool
    shown_by: str | None  # what a label that is given beside them records
    # As `dump_suggestions` writes it. But a named model's confidence may be null, and the learner's
    # suggestions among a named model's have a `by` and a `shown_by` of their own.
    json: str


def suggester(session: Session, user_id: int, paper_id: int, scheme: str) -> Suggester | None:
    named = session.scalars(_CHOSEN, {"scheme": scheme, "paper": paper_id}).first()
    own = suggestions_for(session, user_id, paper_id, scheme)
    return Suggester(named, own) if named or own else None


def version_of(source: Suggester) -> str:
    named, own = source
    learner = f"{own.training_id}-{own.source}" if own else ""
    return f"named-{named.id}-{named.changes}-{learner}" if named else learner


def read_shown(session: Session, source: Suggester, paper_id: int) -> Shown:
    named, own = source
    if named is None:
        assert own
        return Shown(version_of(source), own.model, False, own.shown_by, own.json)
    scheme, paper = load_scheme(session, named.scheme), load_paper(session, paper_id)
    predictions = read_predictions(session, scheme, paper_id, named.id)
    by_unit = {each.unit: _suggestion(scheme, paper, each) for each in predictions}
    if own:
        for each in json.loads(own.json):
            by_unit.setdefault(each["unit"], each | {"by": None, "shown_by": own.shown_by})
    return Shown(version_of(source), named.name, True, named.name, json.dumps([*by_unit.values()]))


def _suggestion(scheme: Scheme, paper: Paper, prediction: Prediction) -> dict[str, Any]:
    """Each label gets its passages that are in the paper, which may have been mended since."""
    passages = prediction.evidence.passages if prediction.evidence else ()
    found = (locate(paper, prediction.unit, x) for x in passages if x.sentence)
    placed = Evidence.of(each for each in found if each.sentence)
    names = scheme.split(prediction.label)
    by_label = {
        name: own.relabelled(lambda _: None)
        for name in names
        if (own := placed and placed.for_label(name))
    }
    return {
        "unit": prediction.unit,
        "guesses": [{"label": prediction.label, "confidence": prediction.confidence}],
        "evidence": {name: stored_evidence(each) for name, each in by_label.items()},
        # The page offers one label's words at a time, so several labels' are also spelt out.
        "reasons": {name: f"“{x.words}”" for name, x in by_label.items() if len(names) > 1},
    }


def likely_shown_by(
    session: Session, user_id: int, paper_id: int, scheme: str, unit_id: int, shown: str
) -> str | None:
    """For a client that says which label was suggested, here by id, but not whose it was."""
    named, own = suggester(session, user_id, paper_id, scheme) or (None, None)
    predicted = named and session.get(PredictionRow, (named.id, unit_id))
    if named and predicted and predicted.label == shown:
        return named.name
    return own.shown_by if own else None
