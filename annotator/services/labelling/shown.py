"""Whose suggestions a paper shows: the named model's that the lead chose, or else the learner's.

The caller answers for blindness.
"""

import json
from dataclasses import dataclass
from typing import Any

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

Suggester = NamedModel | StoredSuggestions

_CHOSEN = select(NamedModel).where(
    NamedModel.scheme == bindparam("scheme"),
    NamedModel.shown,
    select(PredictionRow.unit_id)
    .join(UnitRow, UnitRow.id == PredictionRow.unit_id)
    .where(PredictionRow.paper_id == bindparam("paper"), PredictionRow.model_id == NamedModel.id)
    .where(PredictionRow.label.is_not(None), in_scope(bindparam("scheme")))
    .exists(),
)


@dataclass(frozen=True)
class Shown:
    """A paper's suggestions in one scheme."""

    version: str
    model: str
    is_named: bool
    shown_by: str | None  # what a label that is given beside them records
    json: str  # as `dump_suggestions` writes it, but a named model's confidence may be null


def suggester(session: Session, user_id: int, paper_id: int, scheme: str) -> Suggester | None:
    """A named model gives way to the learner on a paper for which it has nothing."""
    chosen = session.scalars(_CHOSEN, {"scheme": scheme, "paper": paper_id}).first()
    return chosen or suggestions_for(session, user_id, paper_id, scheme)


def version_of(source: Suggester) -> str:
    if isinstance(source, NamedModel):
        return f"named-{source.id}-{source.changes}"
    return f"{source.training_id}-{source.source}"


def read_shown(session: Session, source: Suggester, paper_id: int) -> Shown:
    if isinstance(source, StoredSuggestions):
        return Shown(version_of(source), source.model, False, source.shown_by, source.json)
    scheme, paper = load_scheme(session, source.scheme), load_paper(session, paper_id)
    predictions = read_predictions(session, scheme, paper_id, source.id)
    text = json.dumps([_suggestion(scheme, paper, each) for each in predictions])
    return Shown(version_of(source), source.name, True, source.name, text)


def _suggestion(scheme: Scheme, paper: Paper, prediction: Prediction) -> dict[str, Any]:
    """Each label gets its first passage that is in the paper, which may have been mended since."""
    passages = prediction.evidence.passages if prediction.evidence else ()
    found = Evidence.of(locate(paper, prediction.unit, x) for x in passages if x.sentence)
    placed = [each for each in (found.passages if found else ()) if each.sentence]
    return {
        "unit": prediction.unit,
        "guesses": [{"label": prediction.label, "confidence": prediction.confidence}],
        "evidence": {
            name: stored_evidence(each.relabelled(lambda _: None))
            for name in scheme.split(prediction.label)
            for each in reversed(placed)
            if each.label in (None, name)
        },
    }


def likely_shown_by(
    session: Session, user_id: int, paper_id: int, scheme: str, unit_id: int, shown: str
) -> str | None:
    """For a client that says which label was suggested, here by id, but not whose it was."""
    source = suggester(session, user_id, paper_id, scheme)
    if not isinstance(source, NamedModel):
        return source.shown_by if source else None
    predicted = session.get(PredictionRow, (source.id, unit_id))
    return source.name if predicted and predicted.label == shown else None
