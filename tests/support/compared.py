"""A project whose models can be compared with its annotators."""

from annotator.services.study.assignments import assign
from tests.support import named_models
from tests.support.studies import give_labels


def predict(project, model, papers, names, scheme="zones", **fields):
    """The same on each paper. `names` stand for s1, s2 and so on, and None is no prediction."""
    said = {f"s{number}": name for number, name in enumerate(names, 1) if name}
    for paper in papers:
        named_models.predict(project, model, paper, said, scheme, **fields)


def label(project, person, papers, names, scheme="zones", blind=True):
    assign(project, papers, person.name, scheme, blind=blind)
    for paper in papers:
        give_labels(project, person, paper, names, scheme)
