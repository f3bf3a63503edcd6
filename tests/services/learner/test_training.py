import pytest
from sqlalchemy import select, update

from annotator.domain.sentence_limits import LONGEST_SENTENCE, MOST_CITATIONS
from annotator.learning.features import extract
from annotator.learning.guessing import best_guesses
from annotator.services.labelling.desk import paper_for
from annotator.services.labelling.suggestions import load_suggestions, suggestions_for
from annotator.services.learner.stored_models import load_model
from annotator.services.learner.training import train_scheme, warm_up
from annotator.services.learner.training_due import assisted_schemes
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign
from annotator.storage.papers import store_paper
from annotator.storage.tables.learning import StoredModel, Training
from annotator.storage.tables.papers import PaperRow
from tests.support.studies import add_person, bring_in_text, give_labels, run, small_paper

ZONES = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "BASIS"]


@pytest.fixture
def ann(project, paper):
    user = add_person(project, "ann")
    assign(project, [paper], "ann", "zones", blind=False)
    return user


def shown_to(project, user):
    with project.database.read() as session:
        stored = suggestions_for(session, user.id, 1, "zones")
        return stored.source, load_suggestions(stored)


def test_there_are_suggestions_before_the_first_label(project, paper, ann):
    assert train_scheme(project, "zones").model == "cues"
    suggestions = paper_for(project, ann, paper, "zones")["suggestions"]
    assert suggestions[f"{paper}/s4"]["label"] == "AIM"
    assert 0 < suggestions[f"{paper}/s4"]["confidence"] <= 1


def test_nobody_is_shown_what_was_learnt_from_anothers_labels_on_the_paper(project, paper, ann):
    ben = add_person(project, "ben")
    train_scheme(project, "zones")
    _, before = shown_to(project, ben)
    give_labels(project, ann, paper, ["TEXTUAL"] * 8)
    train_scheme(project, "zones")
    assert shown_to(project, ben) == ("fold", before)
    source, own = shown_to(project, ann)
    assert (source, own != before) == ("full", True)


def test_gold_on_a_paper_keeps_the_full_model_from_everyone(project, paper, ann, lead):
    decide(project, lead, "zones", f"{paper}/s1", "AIM")
    train_scheme(project, "zones")
    assert shown_to(project, ann)[0] == "fold"


def test_a_duplicate_shares_its_twins_fold(project, ann):
    title = "Street lamps and the dawn chorus"
    first, second = (bring_in_text(project, name, title=title) for name in ("wrens", "larks"))
    ben = add_person(project, "ben")
    assign(project, [first], "ann", "zones")
    assign(project, [second], "ben", "zones")
    give_labels(project, ann, first, ZONES)
    train_scheme(project, "zones")
    with project.database.read() as session:
        row = session.scalars(select(PaperRow.id).filter_by(key=second)).one()
        assert suggestions_for(session, ben.id, row, "zones").model == "cues"


def test_a_failed_training_keeps_the_last_model_and_says_why(project, paper, ann, lead, client_of):
    train_scheme(project, "zones")
    before = shown_to(project, ann)
    (project.folder / "lexicons").mkdir()
    (project.folder / "lexicons" / "ours.toml").write_text("[[[", "utf-8")
    assert "ours.toml" in run(project, "train", status=1).stderr
    assert shown_to(project, ann) == before
    page = client_of("lead").get("/model").text
    assert "ours.toml" in page
    assert "last good model is still in use" in page


def test_a_model_that_we_did_not_sign_is_retrained_and_never_unpickled(project, paper, ann):
    give_labels(project, ann, paper, ZONES)
    train_scheme(project, "zones")
    with project.database.write() as session:
        session.execute(update(StoredModel).values(pickle=b"no unpickler could read this"))
    assert load_model(project, "zones").labels_used == 8


def test_history_stays_short(project, paper, ann):
    give_labels(project, ann, paper, ZONES)
    for _ in range(6):
        assert train_scheme(project, "zones", give_way=lambda: True).quality is None
    with project.database.read() as session:
        assert len(session.scalars(select(Training)).all()) == 3


def test_papers_scored_together_get_what_each_gets_alone(project, paper, ann):
    give_labels(project, ann, paper, ZONES)
    model = load_model(project, "zones")
    papers = [small_paper("wrens"), small_paper("empty", []), small_paper("one", [["We sing."]])]
    assert model.suggest_many(papers) == [model.suggest(each) for each in papers]
    assert [len(each) for each in model.suggest_many(papers)] == [8, 0, 1]


@pytest.mark.parametrize("scheme", ["zones", "citations"])
@pytest.mark.parametrize(
    "text",
    ["word " * LONGEST_SENTENCE, "Varga (2016) " * (MOST_CITATIONS + 1)],
    ids=["long", "cites"],
)
def test_a_stored_oversized_sentence_is_left_out(project, paper, ann, scheme, text):
    stored = small_paper(paper, [[text + "Varga (2016)", "We use the detector of Okafor (2019)."]])
    with project.database.write() as session:
        store_paper(session, session.get_one(PaperRow, 1), stored)
    oversized, *_, plain = stored.units("sentence" if scheme == "zones" else "citation")
    assign(project, [paper], "ann", scheme, blind=False)
    label = "OWN" if scheme == "zones" else "Neut"
    give_labels(project, ann, paper, {oversized.id: label, plain.id: label}, scheme)
    training = train_scheme(project, scheme)
    assert (training.error, training.labels) == (None, 1)
    assert list(paper_for(project, ann, paper, scheme)["suggestions"]) == [f"{paper}/{plain.id}"]
    assert list(best_guesses([load_model(project, scheme)], stored)) == [plain.id]


def test_a_warmed_learner_analyses_nothing_more_when_it_trains(project, paper, ann):
    give_labels(project, ann, paper, ZONES)
    assert assisted_schemes(project) == {"zones"}
    extract.cache_clear()
    warm_up(project, "zones", lambda: False)
    warmed = set(extract.cache)
    train_scheme(project, "zones")
    assert set(extract.cache) == warmed != set()
