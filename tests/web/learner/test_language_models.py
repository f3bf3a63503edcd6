"""Adding a language model, and what a lead's confirmation does and does not cover."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from annotator.services.core import jobs
from annotator.services.learner.language_runs import stop_run
from annotator.services.learner.training_due import due_schemes
from annotator.services.learner.training_runs import record_training, start_training
from annotator.services.papers.mending import mend
from annotator.services.review.decisions import decide
from annotator.services.schemes.scheme_editing import add_example
from annotator.services.schemes.scheme_files import load_edited_files, new_scheme
from annotator.services.study.exclusion import exclude_papers
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.schemes import SchemeRow
from annotator.worker.runner import run_waiting_jobs
from tests.support.language_service import (
    StandIn,
    configure,
    failing,
    predictions,
    sensible,
    without_learner,
)
from tests.support.servers import Server, is_alive, wait_for
from tests.support.studies import bring_in_text, page_words, submit

PAGE = "/model/others?scheme=zones"


@pytest.fixture
def service(project, paper):
    with StandIn() as stand_in:
        configure(project, stand_in.address)
        yield stand_in


def offered(project, client, **typed):
    """The page that asks for confirmation."""
    reply = submit(client, client.get(PAGE), "See what would be sent", **{"part": "all"} | typed)
    run_waiting_jobs(project)
    return client.get(reply.location)


def send(project, client, offer):
    reply = submit(client, offer, "Send it")
    run_waiting_jobs(project)
    return page_words(client.get(reply.location) if reply.location else reply)


def job_of(offer):
    return int(offer.request.path.rpartition("/")[2])


def meanwhile(service, change):
    """Make the change while the first request is under way."""
    service.script = [lambda request: (change(), sensible(request))[1]]


def age_jobs(project, span):
    with project.database.write() as session:
        session.execute(update(Job).values(alive_at=now() - span))


def test_a_form_cannot_send_a_variable_of_the_server(project, client, service, monkeypatch):
    monkeypatch.setenv("LLM_KEY", "secret")
    configure(project, service.address, "hosted", key_variable="LLM_KEY")
    with StandIn() as own:
        form = {
            "address": f"{own.address}/chat/completions",
            "model": "m",
            "key_variable": "LLM_KEY",
        }
        taken = submit(client, client.get(PAGE), "Add", name="HOSTED", **form)
        assert "already a language model" in page_words(taken)
        submit(client, client.get(PAGE), "Add", **form)
        assert own.requests == []
        offer = offered(project, client, name="m", key_variable="LLM_KEY")
        assert "m labelled 8 of 8 sentences" in send(project, client, offer)
        assert {x.path for x in own.requests} == {"/v1/chat/completions"}
        assert not any("Authorization" in each.headers for each in own.requests)


@pytest.mark.parametrize("address", ["", "localhost:1", "file:///x", "http://127.0.0.1/a?b="])
def test_an_address_that_is_none_is_refused(client, address):
    reply = submit(client, client.get(PAGE), "Add", address=address, model="m")
    assert "Check the address: it must begin with http://" in page_words(reply)


def test_the_offer_warns_of_a_guideline_that_is_only_an_outline(project, client, service):
    assert "does not yet describe" not in page_words(offered(project, client))
    new_scheme(project, "tone", "sentence", ["Firm", "Hedged"])
    assert "does not yet describe" in page_words(offered(project, client, scheme="tone"))


def test_a_confirmation_covers_only_the_text_that_was_shown_and_only_once(
    project, lead, client, service
):
    bring_in_text(project, "owls", [["Owls hoot by night."]])
    bring_in_text(project, "larks", [["Larks sing in flight."]])
    offer = offered(project, client)
    assert f"10 sentences, 65 words of 3 papers will go to {service.address}" in page_words(offer)
    assert service.requests == []
    bring_in_text(project, "wrens", [["Wrens are small."]])
    add_example(project, lead, "zones", "AIM", "A later example.")
    mend(project, lead, "owls", {"kind": "split", "sentence": "s1", "at": 4})
    exclude_papers(project, lead, ["larks"], "Not ours to share")
    assert "labelled 8 of 10 sentences" in send(project, client, offer)
    send(project, client, offer)
    assert [x.message.split("\n")[0] for x in service.requests] == ["Paper: On robins"] * 2
    assert "A later example" not in service.requests[0].instructions
    assert "To label 3 sentences" in page_words(offered(project, client))


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_confirmation_does_not_follow_a_changed_address(project, client, service, confirmed):
    offer = offered(project, client)
    if confirmed:
        submit(client, offer, "Send it")
    with StandIn() as other:
        configure(project, other.address)
        assert "has changed since this was shown" in send(project, client, offer)
        assert other.requests == service.requests == []


def test_a_stopped_run_keeps_its_answers_and_can_go_on(project, client, service):
    offer = offered(project, client)

    def stopping(request):
        stop_run(project, job_of(offer))
        return failing(429, Retry_After=600)(request)

    service.script = [sensible, stopping]
    assert "It was stopped. llm labelled 4 of 8" in send(project, client, offer)
    rest = submit(client, client.get(offer.request.path), "See what is left to send")
    run_waiting_jobs(project)
    assert "labelled 4 of 4" in send(project, client, client.get(rest.location))


def test_forgetting_an_address_stops_what_waits_for_it(project, client, service):
    submit(client, client.get(PAGE), "Add", address=service.address, model="m")
    submit(client, offered(project, client, name="m"), "Send it")
    submit(client, client.get(PAGE), "Forget this address")
    run_waiting_jobs(project)
    assert service.requests == [] and "Forget" not in page_words(client.get(PAGE))


def test_a_changed_scheme_or_a_removed_model_ends_the_run(project, client, service):
    def rename():
        file = project.folder / "schemes" / "zones.toml"
        file.write_text(file.read_text("utf-8").replace('"AIM"', '"GOAL"'), "utf-8")
        load_edited_files(project)

    def remove():
        with project.database.write() as session:
            session.execute(delete(PredictionRow))
            session.execute(delete(NamedModel))

    meanwhile(service, rename)
    assert "The scheme has changed" in send(project, client, offered(project, client))
    assert [each.label for each in predictions(project, "robins").values()] == ["GOAL"] * 4
    meanwhile(service, remove)
    assert "was removed while" in send(project, client, offered(project, client))
    assert predictions(project, "robins") == {}


def test_answers_alone_do_not_start_a_training_each(project, lead, client, service):
    def due_after_a_pause():
        with project.database.write() as session:
            session.execute(update(SchemeRow).values(revised_at=now() - timedelta(hours=1)))
        return due_schemes(project)

    decide(project, lead, "zones", "robins/s1", "OWN")
    record_training(project, start_training(project, "zones", True), finished_at=now())
    due = []
    meanwhile(service, lambda: due.append(due_after_a_pause()))
    send(project, client, offered(project, client))
    assert due == [[]] and due_after_a_pause() == ["zones"]


def test_a_run_of_many_days_is_not_cleared_away(project, client, service):
    offer = offered(project, client)
    with project.database.write() as session:
        session.execute(update(Job).values(created_at=now() - timedelta(days=8)))
    meanwhile(service, lambda: jobs.begin(project, None, "import", {}))
    assert "labelled 8 of 8" in send(project, client, offer)


def test_a_servers_run_holds_up_no_backup_and_outlasts_kills(project, client, service, monkeypatch):
    monkeypatch.setenv("LLM_KEY", "sk-Zq81xWv07LmPe55RtYh3")
    bring_in_text(project, "owls", [[f"Owl number {n} hoots."] for n in range(4)])
    configure(project, service.address, key_variable="LLM_KEY")
    without_learner(project)
    offer = offered(project, client)
    submit(client, offer, "Send it")
    service.script = [sensible, service.hanging] * 2 + [failing(400, "sk-Zq81xWv07LmPe55RtYh3")]
    with Server(project.folder) as server:
        for sent in (2, 4):
            wait_for(lambda sent=sent: len(service.requests) == sent)
            backup = jobs.submit(project, None, "backup", {})
            wait_for(lambda job=backup: jobs.get_job(project, job.id).state == "done")
            wait_for(lambda: jobs.get_job(project, job_of(offer)).attempts == 1)
            runner = server.child("runner")
            runner.kill()
            wait_for(lambda runner=runner: not is_alive(runner))
            age_jobs(project, timedelta(minutes=1))
        wait_for(lambda: jobs.get_job(project, job_of(offer)).finished)
        page = client.get(offer.request.path)
        assert "Zq81" not in server.output + page.text
    assert "status 400" in page_words(page)
    assert len(service.asked) == len(set(service.asked)) == 12
