"""Giving a project named models, and reading what it then holds."""

from annotator.services.core.named_models import read_predictions
from annotator.services.core.papers import paper_named
from annotator.services.core.schemes import load_scheme
from annotator.services.learner.sent_predictions import save_predictions


def predict(project, model, paper, labels, scheme="zones", **fields):
    """`labels` maps local ids to names; a list stands for s1, s2 and so on."""
    if not isinstance(labels, dict):
        labels = {f"s{number}": name for number, name in enumerate(labels, 1)}
    sent = [{"unit": f"{paper}/{unit}", "label": name} | fields for unit, name in labels.items()]
    assert save_predictions(project, scheme, model, sent)["refused"] == []


def predictions(project, paper, scheme="zones"):
    with project.database.read() as session:
        row = paper_named(session, paper)
        return read_predictions(session, load_scheme(session, scheme), row.id)


def predicted(project, paper, scheme="zones"):
    """Each unit's label, where there is one model."""
    return {each.unit: each.label for each in predictions(project, paper, scheme)}
