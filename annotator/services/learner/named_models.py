"""What the lead sees of a scheme's named models, and does with them."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.services.core.named_models import named_models
from annotator.services.core.project import Project
from annotator.storage.scope import in_scope
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.papers import PaperRow, UnitRow


@dataclass(frozen=True)
class ListedModel:
    """Its counts name no label, so they end nobody's blindness."""

    row: NamedModel
    units: int  # in scope, that it has a prediction for
    papers: int


def list_models(project: Project, scheme: str) -> list[ListedModel]:
    with project.database.read() as session:
        return [_listed(session, each) for each in named_models(session, scheme)]


def _listed(session: Session, model: NamedModel) -> ListedModel:
    counts = (
        select(func.count(), func.count(PredictionRow.paper_id.distinct()))
        .join_from(PredictionRow, UnitRow)
        .join(PaperRow, PaperRow.id == UnitRow.paper_id)
        .where(PredictionRow.model_id == model.id, PredictionRow.label.is_not(None))
        .where(PaperRow.excluded.is_(None), in_scope(model.scheme))
    )
    return ListedModel(model, *session.execute(counts).one())
