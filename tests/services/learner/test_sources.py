"""Named models' predictions, on their way to suggestions, estimates and the Model page."""

from io import BytesIO
from random import Random

import numpy as np
import pytest

from annotator.domain.prediction import Prediction
from annotator.services.core.named_models import ensure_model, store_predictions
from annotator.services.core.papers import paper_named
from annotator.services.core.schemes import load_scheme
from annotator.services.labelling.desk import paper_for
from annotator.services.learner.training import train_scheme
from annotator.services.study.assignments import assign
from annotator.services.study.scope import draw_sample
from annotator.services.study.scope_sizes import drawn_units
from annotator.storage.tables.learning import StoredModel
from tests.support.learning.papers import coloured
from tests.support.studies import bring_in, give_labels, page_words

PAPERS = [f"paper{number}" for number in range(5)]
TRUTH = {
    (paper, f"s{number}"): Random(f"{paper} {number}").choice(["AIM", "OWN", "OTHER"])
    for paper in PAPERS
    for number in range(1, 25)
}


@pytest.fixture
def sample(project, ann):
    """The units of a sample, which Ann has labelled. Their words say nothing of their labels."""
    for name in PAPERS:
        bring_in(project, coloured(name, telling=0).paper)
    draw_sample(project, "zones", 40)
    assign(project, PAPERS, "ann", "zones", blind=False)
    units = [tuple(each.split("/")) for each in drawn_units(project, "zones")]
    for paper in PAPERS:
        give_labels(project, ann, paper, {u: TRUTH[p, u] for p, u in units if p == paper})
    return units


def predict(project, units):
    with project.database.write() as session:
        model, scheme = (
            ensure_model(session, "zones", "Oracle", "imported"),
            load_scheme(session, "zones"),
        )
        for paper in PAPERS:
            said = [Prediction(u, "Oracle", TRUTH[p, u]) for p, u in units if p == paper]
            store_predictions(session, scheme, model.id, paper_named(session, paper).id, said)


def for_estimates(project):
    assert train_scheme(project, "zones").error is None
    with project.database.read() as session:
        return read_guesses(session.get(StoredModel, "zones").held_out)


def read_guesses(packed):
    with np.load(BytesIO(packed)) as stored:
        return stored["guesses"]


def test_a_good_model_reaches_suggestions_estimates_and_the_page(project, ann, sample, client):
    predict(project, TRUTH)
    with project.database.read() as session:
        names = load_scheme(session, "zones").names
    guessed = [names[each] for each in for_estimates(project)["labels"][:, 0]]
    assert sum(a == b for a, b in zip(guessed, TRUTH.values(), strict=True)) > 110
    shown = paper_for(project, ann, PAPERS[0], "zones")["suggestions"]
    assert shown
    assert all(each["label"] == TRUTH[tuple(unit.split("/"))] for unit, each in shown.items())
    words = page_words(client.get("/model"), "//*[@id='sources']")
    assert "Oracle" in words
    assert "Oracle 0%" not in words
    assert "Estimates under Results leave" not in words


def test_estimates_leave_out_a_model_that_has_read_only_the_sample(project, sample, client):
    before = for_estimates(project)
    predict(project, sample)
    assert for_estimates(project).tobytes() == before.tobytes()
    words = page_words(client.get("/model"))
    assert "on Oracle, which has read 33% of the sentences" in words
    assert "Estimates under Results leave it out" in words
