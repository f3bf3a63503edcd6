"""A study in which every list grows with the number of papers, and the addresses of its pages."""

import random
from dataclasses import replace
from string import ascii_lowercase

from flask import url_for
from sqlalchemy import case, func, insert, literal, select, update

from annotator.domain.document import Document, Reading
from annotator.services.core.schemes import get_scheme, mark_changed
from annotator.services.exploring.refresh import refresh
from annotator.services.importing.imports import import_readings
from annotator.services.labelling import questions
from annotator.services.labelling.operations import save_operations
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.papers import mending
from annotator.services.study import rounds
from annotator.services.study.plan import change_plan, start
from annotator.services.study.practice_and_pilots import set_purpose
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.study import Opening
from tests.support.plans import make_practice
from tests.support.studies import SENTENCES, add_person, operation, small_paper


def _paper(number):
    """Each sentence has words of its own, so that no paper passes for a duplicate."""
    chance = random.Random(number)

    def words(count):
        return " ".join("".join(chance.choices(ascii_lowercase, k=7)) for _ in range(count))

    paper = small_paper(f"p{number}", [[f"In {words(3)}: {x}" for x in part] for part in SENTENCES])
    metadata = {"doi": f"10.1000/{number}", "venue": f"Journal {number % 7}"}
    return replace(paper, title=f"On {words(9)}", metadata=metadata)


def fill(project, papers, troubled, **plan):
    """Half of the papers are labelled and handed in, and `troubled` others wait for the lead."""
    lead = add_person(project, "lead", "lead")
    team = [add_person(project, name) for name in ("ann", "bea", "cem")]
    made = map(_paper, range(papers))
    report = import_readings(project, (Reading(x.id, (Document(x, "text"),)) for x in made))
    make_practice(project, lead, "p0")
    set_purpose(project, ["p1", "p2"], "pilot")
    ids = tuple(person.id for person in team)
    change_plan(project, teams={"zones": ids, "citations": ids}, per_paper=2, seed=1, **plan)
    start(project)
    _label(project, papers // 2)
    with project.database.write() as session:
        session.add(Job(kind="import", state="done", arguments={}, result=report.as_json()))
        anns = select(Assignment).filter_by(user_id=team[0].id, scheme="zones", kind="paper")
        done = session.scalars(anns.filter_by(state="handed_in").limit(2 * troubled)).all()
        session.add_all(
            Opening(paper_id=each.paper_id, scheme="zones", occasion="discussion")
            for each in done[:troubled]
        )
    rounds.ask_again(project, [each.id for each in done if each.paper.purpose == "corpus"], 300)
    for each in done[:troubled]:
        _trouble(project, lead, each)
    run_periodic_tasks(project)
    refresh(project)


def _label(project, papers):
    """The rows that saving each label would leave, written a table at a time to take seconds."""
    labels = [label.id for label in get_scheme(project, "zones").labels]
    chosen = (Assignment.scheme == "zones") & (Assignment.kind == "paper")
    chosen &= Assignment.paper_id <= papers
    slip = case(((UnitRow.id + Assignment.id) % 9 == 0, 1), else_=0)
    event = {
        "assignment_id": Assignment.id,
        "unit_id": UnitRow.id,
        "scheme": Assignment.scheme,
        "label": case(dict(enumerate(labels)), value=(UnitRow.id + slip) % len(labels)),
        "note": literal(""),
        "unsure": literal(False),
        "blind": Assignment.blind,
        "how": literal("chosen"),
        "at": Assignment.active_at,
    }
    events = (
        select(*event.values())
        .join_from(Assignment, UnitRow, UnitRow.paper_id == Assignment.paper_id)
        .where(chosen, UnitRow.kind == "sentence")
    )
    current = select(Event.assignment_id, Event.unit_id, Event.id, literal(1), Event.label)
    columns = ["assignment_id", "unit_id", "event_id", "version", "label"]
    finished = {"state": "handed_in", "active_at": now(), "handed_in_at": now()}
    finished |= {"labelled": 8, "done": 8}
    with project.database.write() as session:
        session.execute(update(Assignment).where(chosen).values(finished))
        session.execute(insert(Event).from_select(list(event), events))
        session.execute(insert(CurrentLabel).from_select(columns, current))
        mark_changed(session)


def _trouble(project, lead, assignment):
    """A question, a parked label, a request to mend, and labels to review."""
    person, key = assignment.user, assignment.paper.key
    save_operations(project, person, [operation(f"{key}/s1", "TEXTUAL", base=0)])
    questions.ask(project, person, assignment.id, f"{key}/s2", f"What of {key}?")
    mending.mend(project, person, key, {"kind": "report", "unit": "s2"}, f"Look at {key}.")
    mending.mend(project, lead, key, {"kind": "join", "sentence": "s7"})


def page_addresses(app, project):
    """An address for each GET route whose arguments are known, and for the pages' main views."""
    with project.database.read() as session:
        work = session.scalars(select(Assignment).filter_by(state="handed_in", user_id=2)).first()
        practice = session.scalar(select(Assignment.id).filter_by(kind="practice", user_id=2))
        imported = session.scalar(select(func.min(Job.id)).filter_by(kind="import"))
        key = session.get_one(PaperRow, work.paper_id).key
    known = {"assignment_id": work.id, "user_id": work.user_id, "paper_id": work.paper_id}
    known |= {"key": key, "scheme": "zones", "name": "zones", "number": 1}
    special = {
        "imports.result": {"job_id": imported},
        "practice.score": {"assignment_id": practice},
        "papers.show": {"key": key},
        "scope.paper": {"key": key},
        "exploring.citation_map": {"key": key},
        "exploring.summary": {"key": key},
    }
    found = []
    with app.test_request_context():
        for rule in app.url_map.iter_rules():
            values = {name: known[name] for name in rule.arguments if name in known}
            values |= special.get(rule.endpoint, {})
            if "GET" in rule.methods and rule.arguments <= values.keys():
                found.append(url_for(rule.endpoint, **values))
        found += [
            url_for("papers.index", q="on"),
            url_for("papers.index", view="doubtful"),
            url_for("exploring.find", q="lamps"),
        ]
    return sorted(each for each in found if not each.startswith("/api/") and "." not in each)
