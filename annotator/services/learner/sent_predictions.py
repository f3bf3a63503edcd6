"""Predictions that a program sends through the HTTP API. A bad one does not block the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from sqlalchemy import select

from annotator.domain.errors import UserError
from annotator.domain.evidence import locate
from annotator.domain.paper import Paper, split_unit_id
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import SEPARATOR, Scheme
from annotator.services.core.named_models import checked_name, store_by_paper
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.labelling.operations import EvidenceSpan, LabelValue, Text
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import ARRIVED, PaperRow

MOST_PREDICTIONS = 10_000


class SentPrediction(BaseModel):
    """It replaces the model's earlier one for the unit. A null label withdraws that."""

    unit: Text
    label: LabelValue | None
    confidence: Annotated[float, Field(ge=0, le=1, strict=True)] | None = None
    evidence: EvidenceSpan | None = None

    @field_validator("evidence", mode="before")
    @classmethod
    def _plain_words(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="before")
    @classmethod
    def _other_names(cls, sent: Any) -> Any:
        """`item` as in tables, and `labels` as in operations."""
        if isinstance(sent, dict) and "item" in sent:
            sent = {"unit": sent["item"]} | sent
        if isinstance(sent, dict) and isinstance(listed := sent.get("labels"), list):
            sent = {"label": SEPARATOR.join(map(str, listed)) or None} | sent
        return sent


def save_predictions(
    project: Project, scheme_name: str, name: str, sent: Sequence[Any]
) -> dict[str, Any]:
    """Gives how many units got an answer, and each refusal with its place in `sent`."""
    if len(sent) > MOST_PREDICTIONS:
        raise UserError(f"Send at most {MOST_PREDICTIONS:,} predictions at a time. None was saved.")
    name, refused = checked_name(name), []
    answers: dict[int, dict[str, Prediction | None]] = defaultdict(dict)
    with project.database.read() as session:
        scheme = load_scheme(session, scheme_name)
        ids = dict(session.execute(select(PaperRow.key, PaperRow.id).where(ARRIVED)).all())

        @lru_cache(maxsize=24)
        def paper_of(key: str) -> tuple[int, Paper]:
            if key not in ids:
                raise UserError(f"There is no paper “{key}”. A unit's id looks like smith2020/s12.")
            return ids[key], load_paper(session, ids[key])

        for index, each in enumerate(sent):
            try:
                paper_id, unit, prediction = _checked(scheme, name, each, paper_of)
                answers[paper_id][unit] = prediction
            except UserError as error:
                refused.append({"index": index, "reason": str(error)})
    stored = store_by_paper(project, scheme.name, name, answers)
    return {"model": name, "stored": stored, "refused": refused}


def _checked(
    scheme: Scheme, name: str, sent: Any, paper_of: Callable[[str], tuple[int, Paper]]
) -> tuple[int, str, Prediction | None]:
    try:
        given = SentPrediction.model_validate(sent)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "The prediction"
        raise UserError(f"{where}: {first['msg']}.") from None
    key, local = split_unit_id(given.unit)
    paper_id, paper = paper_of(key)
    unit = paper.units_by_id.get(local)
    if unit is None or (unit.citation is None) != (scheme.unit == "sentence"):
        raise UserError(f"“{key}” has no {scheme.unit} “{local}”. It may have been mended.")
    if given.label is None:
        return paper_id, local, None
    label = scheme.require(given.label)
    evidence = given.evidence.evidence() if given.evidence else None
    evidence = scheme.named(scheme.with_ids(evidence and locate(paper, local, evidence), label))
    return paper_id, local, Prediction(local, name, label.name, given.confidence, evidence)
