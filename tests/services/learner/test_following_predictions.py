"""What becomes of predictions when papers and schemes change."""

from io import BytesIO

from annotator.services.admin.pseudonyms import replace_name
from annotator.services.core.jobs import get_job
from annotator.services.core.named_models import predictions_stamp
from annotator.services.core.papers import paper_named
from annotator.services.importing import paper_versions
from annotator.services.learner.named_models import list_models, remove_model
from annotator.services.papers import mending
from annotator.services.study import exclusion
from annotator.worker.runner import run_waiting_jobs
from tests.support.label_sets import MOVES, add_scheme
from tests.support.named_models import predict, predicted, predictions
from tests.support.studies import SENTENCES, page_words, submit


def stamp(project, scheme="zones"):
    with project.database.read() as session:
        return predictions_stamp(session, scheme)


def counted(project):
    return [each.units for each in list_models(project, "zones")]


def test_a_mended_sentence_has_none_until_the_mend_is_undone(project, lead, paper, client):
    predict(project, "gpt", paper, ["AIM"] * 8)
    join = {"paper": paper, "edit": {"kind": "join", "sentence": "s7"}}
    made = client.post("/api/v1/mends", json=join).json["id"]
    assert (list(predicted(project, paper))[-1], counted(project)) == ("s6", [6])
    mending.mend(project, lead, paper, {"kind": "undo", "mend": made})
    assert counted(project) == [8]
    exclusion.exclude_papers(project, lead, [paper], "Not wanted")
    assert counted(project) == [0]
    client.post("/papers/restore", data={"paper": paper})
    assert counted(project) == [8]


def test_they_go_where_labels_go_in_a_better_version(project, lead, paper):
    predict(project, "gpt", paper, {"s1": "BACKGROUND", "s6": "OWN"})
    text = "\n\n".join(" ".join(part) for part in SENTENCES).replace("{name}", paper)
    file = BytesIO(text.replace("one recorder", "one small recorder").encode())
    job = paper_versions.submit_files(project, lead, paper, [("robins.txt", file)])
    run_waiting_jobs(project)
    with project.database.read() as session:
        revision = paper_named(session, paper).revision
    paper_versions.confirm(project, lead, get_job(project, job.id), revision)
    assert predicted(project, paper) == {"s1": "BACKGROUND", "s9": "OWN"}


def test_they_follow_labels_that_nobody_has_given_yet(project, paper, client):
    predict(project, "gpt", paper, ["AIM", "BASIS", "OTHER", "OWN"])

    def edit(label, button, **typed):
        before = stamp(project)
        reply = submit(client, client.get(f"/schemes/zones/edit/label?id={label}"), button, **typed)
        if button != "Save":
            assert "Other models' predictions" in page_words(reply)
            reply = submit(client, reply, "Save the change")
        assert reply.status_code == 303
        return stamp(project) != before

    assert not edit("aim", "Save", name="GOAL")
    assert edit("basis", "Merge", heir="other")
    assert edit("own", "Split", parts="OWN\nRESULT")
    assert predicted(project, paper) == {"s1": "GOAL", "s2": "OTHER", "s3": "OTHER"}
    assert counted(project) == [3]


def test_sets_follow_a_file_that_was_edited(project, paper):
    add_scheme(project)
    passages = {"text": "sing", "label": "Gap", "more": [{"text": "dawn", "label": "Result"}]}
    sets = ["Gap; Result", "Method; Aim", "Method", "Aim; Result"]
    predict(project, "gpt", paper, sets, "moves", evidence=passages)
    lines = [x for x in MOVES.splitlines() if '"Gap"' not in x and '"Method"' not in x]
    merged = "\n".join(lines).replace('["Goal"]', '["Goal", "Gap"]')
    add_scheme(project, text=merged)
    assert predicted(project, paper, "moves") == {
        "s1": "Aim; Result",
        "s2": "Aim",
        "s4": "Aim; Result",
    }
    assert predictions(project, paper, "moves")[0].evidence.for_label("Aim").text == "sing"
    add_scheme(project, text=merged.replace("multiple = true", ""))
    assert predicted(project, paper, "moves") == {"s2": "Aim"}
    add_scheme(project, text=merged.replace('"sentence"', '"citation"'))
    assert predicted(project, paper, "moves") == {}


def test_a_model_that_is_made_again_is_news_to_the_learner(project, paper):
    predict(project, "gpt", paper, ["AIM"])
    before = stamp(project)
    remove_model(project, "zones", "GPT")
    assert (stamp(project), predictions(project, paper)) == ("", ())
    predict(project, "gpt", paper, ["OWN"])
    assert stamp(project) != before


def test_a_pseudonym_tells_of_a_model_that_bears_the_name(project, ann, paper):
    predict(project, "Ann's tagger", paper, ["AIM"])
    assert replace_name(project, "ann", "A1").texts == ["1 model's name"]
