"""`suggest` against a stand-in service that answers, fails, hangs and talks nonsense."""

import json
import logging
import signal
import sys
from dataclasses import replace
from itertools import pairwise
from zipfile import ZipFile

import pytest

from annotator.services.core.config import read_config
from annotator.services.core.named_models import ensure_model
from annotator.services.learner import language_chat
from annotator.services.review.decisions import decide, make_example
from annotator.services.study.assignments import assign
from tests.support.full_study import all_rows
from tests.support.language_service import (
    StandIn,
    configure,
    failing,
    hanging_up,
    predictions,
    saying,
    sensible,
)
from tests.support.servers import command, wait_for
from tests.support.studies import bring_in, bring_in_text, give_labels, labelled, run, small_paper

KEY = "sk-Zq81xWv07LmPe55RtYh3"
WORDS = ("suggest", "--scheme", "zones", "--model", "llm")


@pytest.fixture
def service(project, paper, monkeypatch):
    monkeypatch.setattr(language_chat, "BACKOFF_SECONDS", 0.002)
    with StandIn() as stand_in:
        configure(project, stand_in.address)
        yield stand_in


def suggest(project, *more, status=0):
    result = run(project, *WORDS, "--yes", "--json", *more, status=status)
    return json.loads(result.stdout) | {"said": result.stderr}


def counts(report):
    return report["answered"], report["unanswered"], report["left"]


def many_paragraphs(project, count):
    bring_in_text(project, "owls", [[f"Owl number {n} hoots."] for n in range(count)])


def test_a_project_with_a_language_model_can_key_a_cache(project, service):
    configure(project, service.address, options={"seed": 7})
    assert len({read_config(project.folder), read_config(project.folder), project.config}) == 2


def test_there_is_no_model_by_default(project, paper):
    assert "There is no language model “llm”" in run(project, *WORDS, "--yes", status=1).stderr


@pytest.mark.parametrize("typed", ["\n", ""])
def test_nothing_is_sent_or_stored_without_a_yes(project, service, typed):
    before = all_rows(project)
    said = run(project, *WORDS, input=typed, status=1).stderr
    assert f"To label 8 sentences, 57 words of 1 paper will go to {service.address}." in said
    assert "1. Songbirds sing most" in run(project, *WORDS, "--dry-run", "--yes").stdout
    assert service.requests == [] and all_rows(project) == before


def test_a_run_sends_what_it_said_and_stores_predictions_but_no_labels(project, service):
    report = json.loads(run(project, *WORDS, "--json", input="y\n").stdout.removeprefix("y\n"))
    assert counts(report) == (8, 0, 0) and report["requests"] == len(service.requests) == 2
    sent = sum(len(each.instructions + each.message) for each in service.requests)
    assert 0.95 * report["characters"] < sent <= report["characters"]
    first = service.requests[0]
    assert (first.path, first.body["model"]) == ("/v1/chat/completions", "tiny")
    assert "Authorization" not in first.headers and "Silence continues" in first.instructions
    found = predictions(project, "robins")["s3"]
    assert (found.model, found.label, found.evidence.text) == ("llm", "AIM", "That survey")
    assert not labelled(project, "robins").labels and not labelled(project, "robins").decisions
    assert suggest(project)["units"] == 0 and len(service.requests) == 2


def test_citations_and_several_labels(project, service):
    run(project, "scheme", "new", "sets", "--unit", "citation", "--labels", "A,B,C", "--multiple")
    both = [{"label": "c", "evidence": "blackbirds"}, {"label": "A", "evidence": ""}]
    service.script = [lambda _: saying({"1": both})]
    assert counts(suggest(project, "--scheme", "sets")) == (3, 0, 0)
    found = predictions(project, "robins", "sets")["c1"]
    assert (found.label, found.evidence.label) == ("A; C", "C")


def test_it_follows_the_scope_and_takes_a_cheap_part_first(project, lead, ann, service):
    assert "has no sample" in run(project, *WORDS, "--part", "sample", status=1).stderr
    assign(project, ["robins"], "ann", "zones")
    give_labels(project, ann, "robins", {"s1": "OWN", "s5": "OWN"})
    decide(project, lead, "zones", "robins/s6", "OWN")
    run(project, "scope", "--scheme", "zones", "--section", "Method")
    suggest(project, "--part", "labelled")
    assert set(predictions(project, "robins")) == {"s5", "s6"}
    drawn = json.loads(run(project, "sample", "--scheme", "zones", "--size", 1, "--json").stdout)
    suggest(project, "--part", "sample")
    assert set(predictions(project, "robins")) == {"s5", "s6", drawn["units"][0][-2:]}
    assert suggest(project, "--limit", 1)["units"] == 1
    suggest(project)
    assert len(service.asked) == len(set(service.asked)) == 4
    assert not any("Songbirds" in each.message for each in service.requests)


def test_an_adjudicated_example_is_kept_from_its_paper_and_its_duplicates(project, lead, service):
    words = [[f"Wrens built nest number {n} beneath the old bridge." for n in range(3)]]
    twin = small_paper("twin", [["Its text was revised from first word to last."]])
    bring_in_text(project, "wrens", words, metadata={"doi": "10.1000/wrens"})
    bring_in(project, replace(twin, metadata={"doi": "10.1000/wrens"}))
    decide(project, lead, "zones", "wrens/s2", "BASIS", reason="A verdict of ours.")
    make_example(project, lead, "zones", "wrens/s2")
    suggest(project)
    told = {
        (x.message.split("\n")[0], "old bridge" in x.instructions, "verdict of" in x.instructions)
        for x in service.requests
    }
    assert told == {
        ("Paper: On robins", True, True),
        ("Paper: On wrens", False, False),
        ("Paper: On twin", False, False),
    }


@pytest.mark.parametrize(
    "answer",
    [
        lambda _: saying("As a language model, I prefer poems."),
        lambda _: saying({"1": "POEM"}),
        lambda _: (200, {"choices": [{"message": {"content": None, "refusal": "No."}}]}, {}),
        lambda _: (200, b"<html>Hello</html>", {}),
        lambda _: (200, b" " * 3_000_000, {}),
        lambda _: b'HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n{"choices',
        hanging_up,
        "hanging",
    ],
)
def test_a_bad_or_lost_answer_is_missing_and_is_paid_again_only_on_request(
    project, service, answer
):
    if answer == "hanging":
        configure(project, service.address, timeout_seconds=1.5)
    service.script = [service.hanging if answer == "hanging" else answer]
    assert counts(suggest(project)) == (4, 4, 0)
    assert len(predictions(project, "robins")) == 4
    assert "Add --again" in suggest(project)["said"] and len(service.requests) == 2
    assert counts(suggest(project, "--again")) == (4, 0, 0) and len(service.requests) == 3


def test_a_busy_service_is_tried_again_after_the_pause_that_it_asks_for(project, service):
    service.script = [failing(429, Retry_After=1), failing(503, Retry_After="soon")]
    service.script += [sensible, failing(500)]
    assert counts(suggest(project)) == (8, 0, 0)
    assert service.requests[1].at - service.requests[0].at >= 1


def test_parallel_requests_keep_to_one_rate(project, service):
    many_paragraphs(project, 3)
    configure(project, service.address, parallel=3, requests_per_minute=300)
    service.script = [service.hanging] * 2 + [lambda x: service.freed.set() or sensible(x)]
    assert counts(suggest(project)) == (11, 0, 0)
    times = [each.at for each in service.requests]
    assert len(times) == 5 and sum(b - a for a, b in pairwise(times)) > 0.5


@pytest.mark.parametrize(
    ("answer", "requests", "cause"),
    [
        (failing(401), 1, "wants a key"),
        (failing(404, "model 'tiny' not found"), 1, "“model 'tiny' not found” Check the model"),
        (failing(429), 6, "lower requests_per_minute"),
        (failing(429, Retry_After=86400), 1, "quota may be used up"),
        (failing(400, "The context is too short."), 3, "The context is too short."),
        (failing(500), 9, "3 requests in a row failed"),
        (failing(200, "No such route."), 3, "No such route."),
    ],
)
def test_a_service_that_does_no_work_ends_the_run_and_loses_no_unit(
    project, service, answer, requests, cause
):
    many_paragraphs(project, 3)
    service.otherwise = answer
    report = suggest(project, status=1)
    assert counts(report) == (0, 0, 11) and cause in report["said"]
    assert len(service.requests) == requests
    service.otherwise = sensible
    assert counts(suggest(project)) == (11, 0, 0)


def test_one_refused_paragraph_does_not_end_the_run(project, service):
    service.script = [failing(400, "Filtered.")]
    report = suggest(project, status=1)
    assert counts(report) == (4, 0, 4) and "Filtered." in report["said"]


def test_endless_nonsense_ends_the_run(project, service):
    many_paragraphs(project, 25)
    service.otherwise = lambda _: saying("Tra la la")
    assert "of no use" in suggest(project, status=1)["said"] and len(service.requests) == 20


def test_a_service_that_is_not_running(project, service):
    with StandIn() as ended:
        configure(project, ended.address)
    report = suggest(project, status=1)
    assert counts(report) == (0, 0, 8) and f"Nothing answers at {ended.address}" in report["said"]


def test_a_secure_address_for_a_plain_service(project, service):
    configure(project, service.address.replace("http:", "https:"))
    report = suggest(project, status=1)
    assert counts(report) == (0, 0, 8) and "no secure connection" in report["said"]


def test_fields_that_a_service_refuses_are_left_out_and_the_leads_own_are_sent(project, service):
    configure(project, service.address, options={"seed": 7})
    service.script = [
        failing(400, "Unsupported parameter: 'max_tokens' is not supported with this model."),
        failing(400, "Unsupported value: 'temperature' does not support 0 with this model."),
    ]
    assert counts(suggest(project)) == (8, 0, 0)
    assert set(service.requests[-1].body) == {"model", "messages", "response_format", "seed"}


@pytest.mark.parametrize("status", [303, 307])
def test_a_redirect_is_never_followed(project, service, status):
    with StandIn() as other:
        service.otherwise = failing(status, Location=f"{other.address}/chat/completions")
        assert "points to another address" in suggest(project, status=1)["said"]
        assert other.requests == []


def test_a_key_goes_to_its_service_and_nowhere_else(
    project, service, monkeypatch, caplog, tmp_path
):
    caplog.set_level(logging.DEBUG)
    configure(project, service.address, key_variable="LLM_KEY")
    said = run(project, *WORDS, "--yes", status=1).output
    assert "LLM_KEY is not set" in said
    monkeypatch.setenv("LLM_KEY", f"{KEY}\nmore")
    said += run(project, *WORDS, "--yes", status=1).output
    monkeypatch.setenv("LLM_KEY", KEY)
    for echo in (
        failing(401, f"Wrong key: {KEY[:7]}***{KEY[-4:]}"),
        failing(400, f"Bad header: Bearer%20{KEY}."),
        failing(404, f"No route for {KEY[:14]}"),
        failing(307, Location=f"/?key={KEY}"),
        lambda _: f"{KEY}\r\n\r\n".encode(),
        lambda _: f"HTTP/1.0 200 OK\r\nYou sent {KEY}\r\n\r\n".encode(),
    ):
        service.otherwise = echo
        said += run(project, *WORDS, "--yes", "--again", "--json", status=1).output
    service.otherwise = lambda _: saying({"1": {"label": "AIM", "evidence": KEY}, "2": KEY})
    said += repr(suggest(project, "--again"))
    assert {each.headers["Authorization"] for each in service.requests} == {f"Bearer {KEY}"}
    assert "Bad header: …" in said
    run(project, "backup", tmp_path / "all.zip")
    with ZipFile(tmp_path / "all.zip") as backup:
        kept = b"".join(map(backup.read, backup.namelist())).decode("latin-1")
    for text in (said, caplog.text, kept, repr(all_rows(project))):
        assert KEY[:7] not in text and KEY[-8:] not in text


@pytest.mark.parametrize(
    "wrong",
    [
        {"key_variable": KEY},
        {"api_key": KEY},
        {"address": f"http://me:{KEY}@127.0.0.1/v1"},
        {"address": f"http://127.0.0.1/v1?key={KEY}"},
    ],
    ids=["variable", "own", "password", "query"],
)
def test_a_key_in_the_settings_is_refused_and_not_repeated(project, service, wrong):
    configure(project, **{"address": service.address} | wrong)
    said = run(project, *WORDS, status=1).output
    assert "language_models llm" in said and KEY not in said


def test_it_does_not_write_into_an_imported_model_and_warns_of_mixing_two(project, service):
    with project.database.write() as session:
        ensure_model(session, "citations", "LLM", "imported")
    assert "imported" in run(project, *WORDS, "--scheme", "citations", "--yes", status=1).stderr
    assert "came from" not in suggest(project, "--limit", 1)["said"]
    configure(project, service.address, model="huge")
    assert "came from tiny" in run(project, *WORDS, "--dry-run").stderr


def test_no_unit_is_paid_for_twice_beside_another_run_or_after_a_kill(project, service):
    many_paragraphs(project, 3)
    service.script = [sensible, service.hanging]
    with command(project, *WORDS, "--yes") as first:
        wait_for(lambda: len(service.requests) == 2)
        assert "is being asked now" in run(project, *WORDS, "--yes", "--again", status=1).stderr
        suggest(project, "--limit", 1)
        first.kill()
    suggest(project)
    assert len(service.asked) == len(set(service.asked)) == 11
    answered = len(predictions(project, "robins")) + len(predictions(project, "owls"))
    assert answered == 11 - len(service.requests[1].units)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C would reach the tests too")
def test_ctrl_c_waits_for_the_answer_that_is_being_paid_for(project, service):
    service.script = [service.hanging]
    with command(project, *WORDS, "--yes") as process:
        wait_for(lambda: service.requests)
        process.send_signal(signal.SIGINT)
        assert any("Waiting for answers" in line for line in process.stdout)
        service.freed.set()
        assert "Run the same command to go on" in process.stdout.read()
    assert len(predictions(project, "robins")) == 4 and len(service.requests) == 1
