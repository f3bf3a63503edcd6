"""Named models: finding them, and storing and reading their predictions."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import Scheme
from annotator.storage.history import evidence_from, stored_evidence
from annotator.storage.tables.named_models import ModelKind, NamedModel, PredictionRow
from annotator.storage.tables.papers import UnitRow

# The project's own models, whose names `evaluate --model` also takes.
OWN_MODELS = (
    *("default", "live", "cues", "naive-bayes", "bigram", "knn"),
    *("text-only", "most-frequent", "repeat-previous"),
)
_LONGEST_NAME = 80


def named_models(session: Session, scheme: str) -> list[NamedModel]:
    query = select(NamedModel).filter_by(scheme=scheme).order_by(NamedModel.id)
    return list(session.scalars(query))


def find_model(session: Session, scheme: str, name: str) -> NamedModel | None:
    query = select(NamedModel).filter_by(scheme=scheme, folded_name=_tidy(name).casefold())
    return session.scalars(query).first()


def checked_name(name: str) -> str:
    """As it is stored, if a model may have it."""
    name = _tidy(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise UserError(f"A model needs a name of 1 to {_LONGEST_NAME} characters.")
    if name.casefold() in OWN_MODELS:
        raise UserError(f"“{name}” is one of Annotator's own models. Choose another name.")
    return name


def ensure_model(session: Session, scheme: str, name: str, kind: ModelKind) -> NamedModel:
    """The scheme's model of this name, which is made if it is new."""
    name = checked_name(name)
    model = find_model(session, scheme, name)
    if model is None:
        model = NamedModel(scheme=scheme, name=name, folded_name=name.casefold(), kind=kind)
        session.add(model)
        session.flush()
    return model


def _tidy(name: str) -> str:
    return " ".join(name.split())


def store_predictions(
    session: Session,
    scheme: Scheme,
    model_id: int,
    paper_id: int,
    predictions: Sequence[Prediction],
    unanswered: Collection[str] = (),
) -> int:
    """Replace the model's answers for these units of one paper, and give how many were stored.

    `unanswered` are units that it was asked about in vain. Units that are gone are passed over.
    """
    units = select(UnitRow.key, UnitRow.id).filter_by(paper_id=paper_id, retired=False)
    ids = dict(session.execute(units).all())
    answers = {unit: _answer(scheme, None) for unit in unanswered}
    answers |= {each.unit: _answer(scheme, each) for each in predictions}
    rows = [
        {"model_id": model_id, "paper_id": paper_id, "unit_id": ids[unit]} | answer
        for unit, answer in answers.items()
        if unit in ids
    ]
    if rows:
        old = PredictionRow.unit_id.in_([row["unit_id"] for row in rows])
        session.execute(delete(PredictionRow).filter_by(model_id=model_id).where(old))
        session.connection().execute(insert(PredictionRow), rows)
        changed = update(NamedModel).filter_by(id=model_id)
        session.execute(changed.values(changes=NamedModel.changes + 1))
    return len(rows)


def _answer(scheme: Scheme, prediction: Prediction | None) -> dict[str, object]:
    if prediction is None:
        return dict.fromkeys(("label", "confidence", "evidence"))
    label = scheme.require(prediction.label)
    return {
        "label": label.id,
        "confidence": prediction.confidence,
        "evidence": stored_evidence(scheme.with_ids(prediction.evidence, label)),
    }


def read_predictions(session: Session, scheme: Scheme, paper_id: int) -> tuple[Prediction, ...]:
    """Every named model's, on units and with labels that still exist.

    The caller answers for blindness.
    """
    row = PredictionRow
    rows = session.execute(
        select(UnitRow.key, NamedModel.name, row.label, row.confidence, row.evidence)
        .join_from(row, NamedModel)
        .join(UnitRow, UnitRow.id == row.unit_id)
        .where(row.paper_id == paper_id, NamedModel.scheme == scheme.name, ~UnitRow.retired)
        .order_by(UnitRow.position, NamedModel.id)
    )
    return tuple(
        Prediction(unit, model, label.name, confidence, scheme.named(evidence_from(evidence)))
        for unit, model, stored, confidence, evidence in rows
        if stored and (label := scheme.by_id.get(stored))
    )


def predicted_papers(session: Session, scheme: str) -> set[int]:
    query = select(PredictionRow.paper_id).join(NamedModel).where(NamedModel.scheme == scheme)
    return set(session.scalars(query.distinct()))


def predictions_stamp(session: Session, scheme: str) -> str:
    """Changes whenever the scheme's predictions do. It is empty where there are none."""
    return "".join(f".{each.id}:{each.changes}" for each in named_models(session, scheme))
