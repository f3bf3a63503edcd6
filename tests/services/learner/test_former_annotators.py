"""Turning someone who was imported as an annotator into a named model."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from annotator.domain.errors import UserError
from annotator.services.accounts.tokens import new_api_token
from annotator.services.admin.doctor import examine
from annotator.services.core.people import list_people
from annotator.services.labelling.hand_in import hand_in
from annotator.services.learner.former_annotators import possible_models, turn_into_model
from annotator.services.learner.training_due import followed_schemes
from annotator.services.study.assignments import assign
from annotator.worker.runner import run_waiting_jobs
from tests.support.full_study import ZONES, all_rows, assignment_id
from tests.support.named_models import predict, predicted, predictions
from tests.support.studies import (
    SENTENCES,
    add_person,
    bring_in_text,
    give_labels,
    labelled,
    page_words,
    run,
)
from tests.support.web.walking import read_everything


def import_as(project, name, paper, labels, *options, more=""):
    texts = [text.replace("{name}", paper) for part in SENTENCES for text in part]
    rows = [f"{paper},{text},{name},{x},a note" for text, x in zip(texts, labels, strict=False)]
    file = project.folder / "labels.csv"
    file.write_text("\n".join(["document,text,annotator,label,note", *rows, more]), "utf-8")
    return run(project, "import", file, "--scheme", "zones", *options).output


def followed(project):
    with project.database.read() as session:
        return followed_schemes(session)


def reported(project, client, release):
    """All that counts people, with nothing that changes by itself."""
    found = {
        "agreement": json.loads(run(project, "agreement", "--scheme", "zones", "--json").stdout)
    }
    for what in ("gold", "labels"):
        file = project.folder / "exported.jsonl"
        said = run(project, "export", "--scheme", "zones", "--what", what, "-o", file).output
        found[what] = said, file.read_text("utf-8")
    for address in ("/people", "/papers", "/plan", "/adjudication?scheme=zones", "/exports"):
        found[address] = page_words(client.get(address, follow_redirects=True))
    client.post("/releases", data={"name": release})
    run_waiting_jobs(project)
    with ZipFile(BytesIO(client.get(f"/releases/{release}/file").data)) as files:
        found["card"] = files.read("README.md").decode().replace(release, "")
    run(project, "release", "withdraw", release, "--yes")  # or the next card would mention it
    return found


def test_afterwards_all_is_as_if_they_had_never_been_a_person(app, project, paper, client):
    bring_in_text(project, "wrens")
    for name, zones in (("ann", ZONES), ("bea", ["OWN", *ZONES[1:]])):
        person = add_person(project, name)
        assign(project, [paper], name, "zones", blind=True)
        give_labels(project, person, paper, zones)
        hand_in(project, person, assignment_id(project, person, paper))
    before = reported(project, client, "rel1")
    for key in (paper, "wrens"):
        import_as(project, "Xbot", key, ["TEXTUAL"] * 8, "--blind")
    meanwhile, history = reported(project, client, "rel2"), all_rows(project)["events"]
    assert all(meanwhile[key] != before[key] for key in ("agreement", "gold", "card", "/people"))

    said = run(project, "model", "from-annotator", "xbot", "--as", "gpt").output
    assert "Added 16 predictions in zones" in said
    assert reported(project, client, "rel3") == before
    assert predicted(project, "wrens") == {f"s{n}": "TEXTUAL" for n in range(1, 9)}
    events = all_rows(project)["events"]
    assert all(event in events for event in history)
    assert [each for each in examine(project.folder) if each.level == "error"] == []
    pages = read_everything(app, project, client, "member", "lead")
    naming = [x for x, reply in pages.items() if b"xbot" in reply.data.lower()]
    assert naming == []


def test_a_models_name_makes_no_person_until_the_model_is_removed(project, paper):
    import_as(project, "gpt", paper, ["AIM", "AIM"])
    predict(project, "gpt", paper, ["OWN"], confidence=0.5)
    assert turn_into_model(project, "gpt") == {"zones": 1}
    assert [(x.label, x.confidence) for x in predictions(project, paper)] == [
        ("OWN", 0.5),
        ("AIM", None),
    ]
    assert "zones" in followed(project)
    assert "2 labels under a named model's name" in import_as(project, "GPT", paper, ["AIM"] * 2)
    assert list_people(project, removed=True) == []
    assert "Nobody is called" in run(project, "user", "bring-back", "gpt", status=1).output

    run(project, "model", "remove", "gpt", "--scheme", "zones")
    import_as(project, "gpt", paper, ["AIM", "AIM"])
    assert [each.annotator for each in labelled(project, paper).labels] == ["gpt"] * 2
    assert turn_into_model(project, "gpt") == {"zones": 2}


def test_a_script_can_become_one_and_a_person_cannot(app, project, lead, ann, paper):
    run(project, "user", "add", "script")
    [script] = (each for each in list_people(project) if each.name == "script")
    token = {"Authorization": f"Bearer {new_api_token(project, 'script')}"}
    for person in (ann, script, lead):
        for scheme, labels in (("zones", ["AIM"]), ("citations", {"c1": "Weak"})):
            assign(project, [paper], person.name, scheme, blind=True)
            give_labels(project, person, paper, labels, scheme, evidence="recorded")
    assert [each.name for each in possible_models(project)] == ["script"]
    for name in ("ann", "lead"):
        with pytest.raises(UserError, match="cannot become a model"):
            turn_into_model(project, name)
    with pytest.raises(UserError, match="own models"):
        turn_into_model(project, "script", "knn")

    assert turn_into_model(project, "script") == {"citations": 1, "zones": 1}
    assert predictions(project, paper, "citations")[0].evidence.sentence == "s2"
    now = labelled(project, paper)
    assert {each.annotator for each in now.labels + now.superseded} == {"ann", "lead"}
    assert app.test_client().get(f"/api/v1/papers/{paper}", headers=token).status_code == 401
