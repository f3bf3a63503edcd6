"""A small study that has used every part of the product, with markup in all that people typed."""

from io import BytesIO

from sqlalchemy import select

from annotator.domain.scope import Scope
from annotator.services.accounts import logins
from annotator.services.accounts.tokens import new_api_token
from annotator.services.core.blindness import record_exposure
from annotator.services.core.jobs import get_job
from annotator.services.core.papers import paper_named
from annotator.services.core.people import list_people
from annotator.services.core.schemes import get_scheme
from annotator.services.exploring.refresh import refresh
from annotator.services.exports import exports
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.release_request import ReleaseRequest, request_release
from annotator.services.importing import paper_versions
from annotator.services.labelling import questions, queue, scheme_news
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.operations import save_operations
from annotator.services.learner import cue_phrases
from annotator.services.learner.former_annotators import turn_into_model
from annotator.services.learner.named_models import show_model
from annotator.services.learner.training import train_scheme
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.papers import mending
from annotator.services.results import settled_labels
from annotator.services.review import agreement, decisions
from annotator.services.schemes import scheme_editing
from annotator.services.study import (
    discussion,
    exclusion,
    membership,
    practice_and_pilots,
    rounds,
    scope,
    unfinished,
)
from annotator.services.study.assignments import assign, find_assignment
from annotator.storage.tables.base import all_tables
from annotator.worker.runner import run_waiting_jobs
from tests.support.joined import add_hedging
from tests.support.label_sets import add_scheme
from tests.support.named_models import predict
from tests.support.studies import SENTENCES, add_person, bring_in_text, give_labels, operation, run

MARKUP = "<x-markup a='\"'>"
OTHER = f"Zoë Private {MARKUP}"
PRIVATE = f"Private {MARKUP}"  # in all that only OTHER and the lead may read
MODEL = f"Model {MARKUP}"
ZONES = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "OWN"]
NOT_RESTORED = ("models", "jobs", "job_file_parts")
PAPERS = {
    "robins": "open: assisted for ann and OTHER, blind for bea",
    "wrens": "OTHER's alone",
    "larks": "handed in by ann and OTHER, and open for discussion",
    "finches": "for practice",
    "swifts": "excluded",
}


def assignment_id(project, user, paper, scheme="zones"):
    with project.database.read() as session:
        return find_assignment(session, user.id, paper_named(session, paper).id, scheme).id


def fill(project):
    """Gives the people by name."""
    people = {"lead": add_person(project, "lead", "lead")}
    people |= {name: add_person(project, name) for name in ("ann", "bea", OTHER, "gone")}
    for key in PAPERS:
        bring_in_text(project, key, _text(key), title=_words(key), authors=(f"Ö. {_words(key)}",))
    _label(project, *people.values())
    _lead(project, *people.values())
    _revise(project, people["lead"])
    _choose_a_part(project)
    _ask_two_questions(project, people["lead"], people["ann"])
    _add_models(project, people["ann"])
    _run_jobs(project, people["lead"])
    return people


def _words(key):
    return f"{key} {PRIVATE if key == 'wrens' else MARKUP}"


def _text(key):
    return [[f"{each[:-1]} among {_words(key)}." for each in part] for part in SENTENCES]


def _label(project, lead, ann, bea, other, gone):
    for scheme in ("zones", "citations"):
        assign(project, ["robins"], "bea", scheme, blind=True)
        assign(project, ["robins"], "ann", scheme, blind=False)
        assign(project, ["robins", "wrens"], OTHER, scheme, blind=False)
    give_labels(project, ann, "robins", ["OWN", "OWN", "OWN"], note=MARKUP, unsure=True)
    give_labels(project, ann, "robins", {"s2": "OTHER", "s3": None}, shown="OTHER", how="accepted")
    give_labels(project, bea, "robins", ["AIM"], evidence="sing most", seconds=2.5)
    for paper in ("robins", "wrens"):
        give_labels(project, other, paper, ZONES, note=PRIVATE)
        functions = {"c1": "Weak", "c2": "PUse"}
        give_labels(project, other, paper, functions, "citations", evidence=PRIVATE)
    save_operations(project, other, [operation("robins/s1", "AIM", base=0, note=PRIVATE)])
    questions.ask(project, other, assignment_id(project, other, "robins"), "robins/s2", PRIVATE)
    questions.ask(project, ann, assignment_id(project, ann, "robins"), "robins/s2", MARKUP)
    mending.mend(project, other, "robins", {"kind": "report", "unit": "s2"}, PRIVATE)
    for person, zones in ((ann, ZONES), (other, ["OWN", *ZONES[1:]])):
        assign(project, ["larks"], person.name, "zones", blind=True)
        give_labels(project, person, "larks", zones, note=f"Shared {MARKUP}")
        hand_in(project, person, assignment_id(project, person, "larks"))
    assign(project, ["swifts"], "gone", "zones", blind=True)
    give_labels(project, gone, "swifts", ["AIM"])
    new_api_token(project, "ann")
    logins.log_out(project, ann, "an ended login")


def _lead(project, lead, ann, bea, other, gone):
    record_exposure(project, lead, None, "labels")
    questions.answer(project, lead, 1, PRIVATE)
    decisions.decide(project, lead, "zones", "robins/s1", "BACKGROUND", reason=PRIVATE)
    discussion.open_discussion(project, "larks", "zones")
    rounds.ask_again(project, [assignment_id(project, other, "larks")], 300)
    practice_and_pilots.set_purpose(project, ["finches"], "practice")
    for number, zone in enumerate(ZONES, 1):
        decisions.decide(project, lead, "zones", f"finches/s{number}", zone, reason=MARKUP)
    for person in (ann, bea, other):
        practice_and_pilots.exempt(project, person.id, "zones")
    practice_and_pilots.give_out(project, "finches", "zones")
    assign(project, ["finches"], OTHER, "zones")
    give_labels(project, other, "finches", ZONES)
    mending.mend(project, lead, "wrens", {"kind": "join", "sentence": "s7"})
    membership.remove(project, "gone")
    hand_in(project, other, assignment_id(project, other, "wrens", "citations"))
    unfinished.leave(project, "wrens", "citations")
    exclusion.exclude_papers(project, lead, ["swifts"], PRIVATE)
    number = scheme_editing.add_example(project, lead, "zones", "AIM", MARKUP, MARKUP)
    scheme_news.mark_read(project, ann, "zones", 1, number)
    cue_phrases.strike(project, get_scheme(project, "citations"), "PUse", MARKUP, struck=True)


def _revise(project, lead):
    """A label in use leaves its scheme, and a paper gets a better version."""
    scheme = scheme_editing.get_version(project, "citations", "scheme")
    renamed = scheme.text.replace('id = "weak"', 'id = "weakness"')
    scheme_editing.save_scheme(
        project, lead, "citations", renamed, scheme.number, {"weak": "weakness"}
    )
    text = "\n\n".join(" ".join(part) for part in _text("swifts")[:1])
    job = paper_versions.submit_files(
        project, lead, "swifts", [("swifts.txt", BytesIO(text.encode()))]
    )
    run_waiting_jobs(project)
    with project.database.read() as session:
        revision = paper_named(session, "swifts").revision
    paper_versions.confirm(project, lead, get_job(project, job.id), revision)


def _choose_a_part(project):
    """A reference list with one paper that has text and one that has none; a scope; a sample."""
    listed = project.folder / "listed.ris"
    titles = (_words("robins"), f"Owls {MARKUP}")
    entries = (f"TY  - JOUR\nTI  - {title}\nJO  - Ibis {MARKUP}\nER  - \n" for title in titles)
    listed.write_text("".join(entries), "utf-8")
    run(project, "metadata", listed)
    listed.unlink()
    scope.set_scope(project, "citations", Scope(sections=("Introduction",)))
    scope.draw_sample(project, "citations", 2, seed=1)


def _ask_two_questions(project, lead, ann):
    """Joined schemes, of which one gives several labels, each with its own passages."""
    add_scheme(project)
    add_hedging(project, joined_to="moves")
    assign(project, ["larks"], "ann", "moves", blind=False)
    passages = [{"label": "Gap", "text": "among larks"}, {"label": "Aim", "text": MARKUP}]
    evidence = passages[0] | {"more": passages[1:]}
    give_labels(project, ann, "larks", {"s3": "Gap; Aim"}, "moves", evidence=evidence)
    give_labels(project, ann, "larks", {"s3": "Firm"}, "hedging")
    decisions.decide(project, lead, "moves", "larks/s4", "Method; Result")


def _add_models(project, ann):
    """One is shown, one has sets, and one was an annotator."""
    predict(project, MODEL, "robins", ZONES, confidence=0.8, evidence=MARKUP)
    predict(project, MODEL, "larks", {"s3": "Gap; Aim"}, "moves", evidence="among larks")
    show_model(project, "zones", MODEL)
    give_labels(project, ann, "robins", {"s4": "AIM"}, shown="AIM", shown_by=MODEL, how="accepted")
    run(project, "user", "add", "tagger")
    assign(project, ["larks"], "tagger", "citations", blind=True)
    [tagger] = (each for each in list_people(project) if each.name == "tagger")
    give_labels(project, tagger, "larks", {"c1": "Neut", "c2": "PUse"}, "citations")
    turn_into_model(project, "tagger")


def _run_jobs(project, lead):
    for scheme in ("zones", "citations"):
        assert train_scheme(project, scheme).error is None
    assert queue.take_units(project, lead, "zones") or queue.take_units(project, lead, "citations")
    started = [
        agreement.ask(
            project, agreement.ReportRequest(agreement.current_labels(project, lead, "zones"))
        ),
        exports.request_export(project, lead, ExportRequest("zones", "labels"), keep=False),
        request_release(project, lead, ReleaseRequest("v1", description=MARKUP)),
    ]
    run_waiting_jobs(project)
    assert [get_job(project, job.id).error for job in started] == [None] * len(started)
    run_periodic_tasks(project)
    refresh(project)
    settled_labels.keep_fresh(project)


def all_rows(project):
    """Every row of every table, in an order that is the same on both databases."""
    with project.database.read() as session:
        return {
            name: sorted((row._asdict() for row in session.execute(select(table))), key=repr)
            for name, table in all_tables().tables.items()
        }
