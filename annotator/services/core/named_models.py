"""Named models: finding them, and storing and reading their predictions."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import delete, insert, select, true
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.prediction import LEARNER, LEARNER_WITH, Prediction
from annotator.domain.scheme import Scheme
from annotator.domain.wording import nearest
from annotator.services.core.batched_writes import long_write
from annotator.services.core.people import check_name, find_user, tidy_name
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.storage.history import evidence_from, stored_evidence
from annotator.storage.predictions import mark_predicted
from annotator.storage.tables.named_models import ModelKind, NamedModel, PredictionRow
from annotator.storage.tables.papers import UnitRow

# The project's own models, whose names `evaluate --model` also takes.
OWN_MODELS = (
    *("default", "live", "cues", "naive-bayes", "bigram", "knn"),
    *("text-only", "most-frequent", "repeat-previous"),
)


def named_models(session: Session, scheme: str) -> list[NamedModel]:
    query = select(NamedModel).filter_by(scheme=scheme).order_by(NamedModel.id)
    return list(session.scalars(query))


def find_model(session: Session, scheme: str, name: str) -> NamedModel | None:
    query = select(NamedModel).filter_by(scheme=scheme, folded_name=tidy_name(name).casefold())
    return session.scalars(query).first()


def model_named(session: Session, scheme: str, name: str) -> NamedModel:
    model = find_model(session, scheme, name)
    if model is None:
        hint = nearest(name, [each.name for each in named_models(session, scheme)])
        raise NotFoundError(f"“{scheme}” has no model called “{name}”. {hint}".strip())
    return model


def is_only_a_model(session: Session, name: str) -> bool:
    """Whether a model of some scheme has this name, and no person has."""
    models = select(NamedModel.id).filter_by(folded_name=tidy_name(name).casefold())
    return session.scalar(models.limit(1)) is not None and find_user(session, name) is None


def checked_name(name: str) -> str:
    """Gives the name as it is stored."""
    name = check_name(name)
    if name.casefold() in (*OWN_MODELS, LEARNER) or name.casefold().startswith(LEARNER_WITH):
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


def imported_model(session: Session, scheme: str, name: str) -> NamedModel:
    """As `ensure_model`, for predictions that are brought in from elsewhere."""
    model = ensure_model(session, scheme, name, "imported")
    if model.kind != "imported":
        raise UserError(
            f"“{model.name}” is a language model that Annotator asks by itself, and other "
            "predictions would be mixed with its own. Choose another name."
        )
    return model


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
    answers = {unit: _answer(scheme, None) for unit in unanswered}
    answers |= {each.unit: _answer(scheme, each) for each in predictions}
    units = select(UnitRow.key, UnitRow.id).filter_by(paper_id=paper_id, retired=False)
    ids = dict(session.execute(units.where(UnitRow.key.in_(answers))).all())
    rows = [
        {"model_id": model_id, "paper_id": paper_id, "unit_id": ids[unit]} | answer
        for unit, answer in answers.items()
        if unit in ids
    ]
    if rows:
        if not mark_predicted(session, NamedModel.id == model_id):
            raise UserError("The model was removed meanwhile, so nothing more was stored.")
        old = PredictionRow.unit_id.in_([row["unit_id"] for row in rows])
        session.execute(delete(PredictionRow).filter_by(model_id=model_id).where(old))
        session.connection().execute(insert(PredictionRow), rows)
    return len(rows)


def store_by_paper(
    project: Project, scheme: str, name: str, answers: Mapping[int, Mapping[str, Prediction | None]]
) -> int:
    """Store what was brought in, by paper's row id and unit. None withdraws a prediction."""
    if not any(answers.values()):
        return 0
    with long_write(project, sum(map(len, answers.values()))) as write:
        model_id, stored = imported_model(write.session, scheme, name).id, 0
        for paper_id, own in answers.items():
            for units in write.batches(list(own)):
                given = [each for unit in units if (each := own[unit])]
                today = load_scheme(write.session, scheme)
                stored += store_predictions(write.session, today, model_id, paper_id, given, units)
    return stored


def _answer(scheme: Scheme, prediction: Prediction | None) -> dict[str, object]:
    if prediction is None:
        return dict.fromkeys(("label", "confidence", "evidence"))
    label = scheme.require(prediction.label)
    return {
        "label": label.id,
        "confidence": prediction.confidence,
        "evidence": stored_evidence(scheme.with_ids(prediction.evidence, label)),
    }


def read_predictions(
    session: Session, scheme: Scheme, paper_id: int, model_id: int | None = None
) -> tuple[Prediction, ...]:
    """One named model's or every one's, on units and with labels that still exist.

    The caller answers for blindness.
    """
    row = PredictionRow
    rows = session.execute(
        select(UnitRow.key, NamedModel.name, row.label, row.confidence, row.evidence)
        .join_from(row, NamedModel)
        .join(UnitRow, UnitRow.id == row.unit_id)
        .where(row.paper_id == paper_id, NamedModel.scheme == scheme.name, ~UnitRow.retired)
        .where(true() if model_id is None else row.model_id == model_id)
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
