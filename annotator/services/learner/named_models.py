"""What the lead sees of a scheme's named models, and does with them."""

from dataclasses import dataclass

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from annotator.services.core.named_models import model_named, named_models
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed, scheme_row
from annotator.storage.scope import UNITS_IN_SCOPE, in_scope
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.schemes import SchemeRow


@dataclass(frozen=True)
class ListedModel:
    """Its counts name no label, so they end nobody's blindness."""

    row: NamedModel
    units: int  # in scope, that it has a prediction for
    papers: int
    seen: int  # labels that were given with its suggestion on screen
    kept: int  # those that equal it


def list_models(project: Project, scheme: str) -> list[ListedModel]:
    with project.database.read() as session:
        models = named_models(session, scheme_row(session, scheme).name)
        return [_listed(session, each) for each in models]


def _listed(session: Session, model: NamedModel) -> ListedModel:
    counts = (
        select(func.count(), func.count(PredictionRow.paper_id.distinct()))
        .join_from(PredictionRow, UnitRow)
        .join(PaperRow, PaperRow.id == UnitRow.paper_id)
        .where(PredictionRow.model_id == model.id, PredictionRow.label.is_not(None))
        .where(PaperRow.excluded.is_(None), in_scope(model.scheme))
    )
    uses = (
        select(func.count(), func.count().filter(Event.label == Event.shown))
        .join_from(CurrentLabel, Event)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .where(Assignment.scheme == model.scheme, ~UnitRow.retired)
        .where(Event.shown_by == model.name, Event.label.is_not(None))
    )
    return ListedModel(model, *session.execute(counts).one(), *session.execute(uses).one())


def count_units(project: Project, scheme: str) -> int:
    """Those that a model could predict: in scope, on papers that are not excluded."""
    query = select(func.sum(UNITS_IN_SCOPE)).join_from(
        PaperRow, SchemeRow, SchemeRow.name == scheme
    )
    with project.database.read() as session:
        return session.scalar(query.where(PaperRow.excluded.is_(None))) or 0


def show_model(project: Project, scheme: str, name: str | None) -> None:
    """Annotators get this model's suggestions, or with None the learner's again."""
    with project.database.write() as session:
        scheme_row(session, scheme)
        chosen = 0 if name is None else model_named(session, scheme, name).id
        models = update(NamedModel).filter_by(scheme=scheme)
        session.connection().execute(models.values(shown=NamedModel.id == chosen))


def remove_model(project: Project, scheme: str, name: str) -> None:
    """Its predictions are deleted. Labels go on saying that its suggestion was shown."""
    with project.database.write() as session:
        model = model_named(session, scheme_row(session, scheme).name, name)
        session.execute(delete(PredictionRow).filter_by(model_id=model.id))
        session.delete(model)
        mark_changed(session, scheme)
