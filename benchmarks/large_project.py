"""A project of any size, made from the sample papers' words, for the benchmarks of serving."""

import random
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from sqlalchemy import Insert, case, func, insert, literal, select

from annotator.domain.document import Document, Reading
from annotator.services.admin.demo import SAMPLES
from annotator.services.admin.project_folder import create_project
from annotator.services.core.project import Project
from annotator.services.core.schemes import get_scheme, mark_changed
from annotator.services.importing.imports import import_readings
from annotator.storage.integrity import history_mismatches
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event, OperationRow
from annotator.storage.tables.papers import UnitRow
from tests.support.studies import add_person, small_paper

SENTENCES = 250
PEOPLE = [f"person {number}" for number in range(50)]


@cache
def _words() -> list[str]:
    texts = (file.read_text("utf-8") for file in sorted(SAMPLES.glob("*-*.md")))
    return [word for text in texts for word in text.split() if word.isalpha() and word.islower()]


def paragraphs(seed: str) -> list[list[str]]:
    """Sentences of 24 words, of which every tenth cites."""
    chance = random.Random(seed)
    sentences = (
        " ".join(chance.choices(_words(), k=24)).capitalize()
        + ("." if number % 10 else ", as in Varga (2016).")
        for number in range(SENTENCES)
    )
    return list(iter(lambda: list(islice(sentences, 25)), []))


def large_project(folder: Path, papers: int) -> Project:
    """Two people have labelled every sentence, and their papers are still open."""
    project = create_project(folder)
    add_person(project, "lead", "lead")
    people = [add_person(project, name).id for name in PEOPLE]
    made = (small_paper(f"p{number}", paragraphs(str(number))) for number in range(papers))
    import_readings(project, (Reading(paper.id, (Document(paper, "text"),)) for paper in made))
    pairs = list(pairwise([*people, people[0]]))
    common = {"scheme": "zones", "blind": False, "active_at": now()}
    common |= {"labelled": SENTENCES, "done": SENTENCES}
    assignments = [
        common | {"user_id": person, "paper_id": number + 1, "rank": number}
        for number in range(papers)
        for person in pairs[number % len(pairs)]
    ]
    labels = [label.id for label in get_scheme(project, "zones").labels]
    with project.database.write() as session:
        session.execute(insert(Assignment), assignments)
        for statement in _as_if_saved(labels):
            session.execute(statement)
        mark_changed(session)
        assert history_mismatches(session.connection()) == []
    return project


def _as_if_saved(labels: list[str]) -> list[Insert]:
    """The rows that saving each label would leave, written a table at a time to take seconds."""
    slip = case(((UnitRow.id + Assignment.id) % 9 == 0, 1), else_=0)
    event = {
        "assignment_id": Assignment.id,
        "unit_id": UnitRow.id,
        "scheme": Assignment.scheme,
        "label": case(dict(enumerate(labels)), value=(UnitRow.id // 4 + slip) % len(labels)),
        "note": literal(""),
        "unsure": literal(False),
        "blind": Assignment.blind,
        "how": literal("chosen"),
        "seconds": literal(4.0),
        "at": Assignment.active_at,
    }
    events = (
        select(*event.values())
        .join_from(Assignment, UnitRow, UnitRow.paper_id == Assignment.paper_id)
        .where(UnitRow.kind == "sentence")
        .order_by(Assignment.id, UnitRow.id)
    )
    current = select(Event.assignment_id, Event.unit_id, Event.id, literal(1), Event.label)
    answers = select(
        Assignment.user_id,
        func.lower(func.hex(func.randomblob(8))),
        literal('{"status": "saved", "version": 1}'),
    ).join_from(Event, Assignment)
    return [
        insert(Event).from_select(list(event), events),
        insert(CurrentLabel).from_select(
            ["assignment_id", "unit_id", "event_id", "version", "label"], current
        ),
        insert(OperationRow).from_select(["user_id", "key", "answer"], answers),
    ]
