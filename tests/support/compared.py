"""A project whose models can be compared with its annotators."""

from sqlalchemy import select

from annotator.domain.prediction import Prediction
from annotator.services.core.named_models import ensure_model, store_predictions
from annotator.services.core.schemes import load_scheme
from annotator.services.study.assignments import assign
from annotator.storage.tables.papers import PaperRow
from tests.support.studies import give_labels


def predict(project, model, papers, names, scheme="zones", confidence=None):
    """`names` stand for s1, s2 and so on. None is no prediction."""
    said = [Prediction(f"s{n}", model, x, confidence) for n, x in enumerate(names, 1) if x]
    with project.database.write() as session:
        row = ensure_model(session, scheme, model, "imported")
        for paper in session.scalars(select(PaperRow.id).where(PaperRow.key.in_(papers))).all():
            store_predictions(session, load_scheme(session, scheme), row.id, paper, said)


def label(project, person, papers, names, scheme="zones", blind=True):
    assign(project, papers, person.name, scheme, blind=blind)
    for paper in papers:
        give_labels(project, person, paper, names, scheme)
