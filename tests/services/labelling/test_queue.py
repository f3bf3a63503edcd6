"""What the queue offers, to whom, and in which order."""

from datetime import timedelta

import pytest
from sqlalchemy import select, update

from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.queue import (
    BATCH,
    QUEUE_SIZE,
    held_units,
    replace_queue,
    take_units,
)
from annotator.services.learner.training import train_scheme
from annotator.services.overview.home import own_work
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign
from annotator.storage.tables.base import now
from annotator.storage.tables.learning import Lease, QueueEntry
from annotator.storage.tables.papers import PaperRow, UnitRow
from tests.support.studies import add_person, bring_in_text, give_labels


def numbered(project, name, count):
    """Its sentences are no near duplicates of each other."""
    words = ["".join(chr(ord("a") + int(digit)) for digit in str(n)) for n in range(count)]
    return bring_in_text(project, name, [[f"The {name}{word} sang." for word in words]])


def taken(project, user, scheme="zones"):
    return [(work.paper.key, unit) for work, unit in take_units(project, user, scheme)]


def label_all(project, user):
    """Work until the queue is empty, and give what it offered."""
    offered = []
    while batch := taken(project, user):
        for paper, unit in batch:
            give_labels(project, user, paper, {unit: "OWN"})
        offered += batch
    return offered


def rank(project, *units):
    with project.database.write() as session:
        replace_queue(session, "zones", units)


def advertised(project, user):
    return [scheme.name for scheme, _ in own_work(project, user).queues]


def test_every_unit_is_offered_once_before_any_training(project, ann):
    paper = numbered(project, "many", 25)
    assert label_all(project, ann) == [(paper, f"s{n}") for n in range(1, 26)]


def test_the_ranking_orders_what_is_open_and_withholds_nothing(project, ann):
    blind, paper = numbered(project, "blind", 4), numbered(project, "plain", 4)
    assign(project, [blind], "ann", "zones", blind=True)
    rank(project, (blind, "s1"), (paper, "s3"))
    assert label_all(project, ann) == [(paper, unit) for unit in ("s3", "s1", "s2", "s4")]


def test_the_sample_is_neither_ranked_nor_offered(project, ann):
    sample, paper = numbered(project, "sample", QUEUE_SIZE), numbered(project, "plain", 30)
    with project.database.write() as session:
        session.execute(update(PaperRow).filter_by(key=sample).values(in_sample=True))
    train_scheme(project, "zones")
    with project.database.read() as session:
        ranked = select(PaperRow.key).join_from(QueueEntry, UnitRow).join(PaperRow)
        assert session.scalars(ranked).all() == [paper] * 30
    assert [key for key, _ in label_all(project, ann)] == [paper] * 30


def test_labels_gold_doubt_and_handing_in_close_units(project, ann, lead):
    paper, done, ben = (
        numbered(project, "a", 5),
        numbered(project, "b", 3),
        add_person(project, "ben"),
    )
    assign(project, [paper], "ben", "zones", blind=False)
    assign(project, [paper, done], "ann", "zones", blind=False)
    give_labels(project, ben, paper, {"s1": "AIM"})
    give_labels(project, ben, paper, {"s2": None}, unsure=True)
    give_labels(project, ann, paper, {"s3": None}, unsure=True)
    decide(project, lead, "zones", f"{paper}/s4", "AIM")
    hand_in(project, ann, own_work(project, ann).open[1].id)
    assert taken(project, ann) == [(paper, "s2"), (paper, "s5")]


@pytest.mark.parametrize("is_own_paper", [False, True])
def test_a_label_without_its_evidence_comes_back_to_its_giver_alone(
    project, paper, ann, is_own_paper
):
    if is_own_paper:
        assign(project, [paper], "ann", "citations", blind=False)
    taken(project, ann, "citations")
    give_labels(project, ann, paper, {"c1": "Neut", "c2": "PUse", "c3": "Neut"}, "citations")
    train_scheme(project, "citations")
    assert taken(project, add_person(project, "ben"), "citations") == []
    assert advertised(project, ann) == ["citations"]
    assert taken(project, ann, "citations") == [(paper, "c2")]
    with project.database.read() as session:
        assert [each.key for each in held_units(session, ann, "citations")] == ["c2"]
    give_labels(project, ann, paper, {"c2": "PUse"}, "citations", evidence="We use")
    assert taken(project, ann, "citations") == []


def test_a_label_that_is_undone_comes_back(project, ann):
    paper = numbered(project, "few", 3)
    label_all(project, ann)
    give_labels(project, ann, paper, {"s3": None})
    assert taken(project, ann) == [(paper, "s3")]


@pytest.mark.parametrize("hours", [-1, 1], ids=["time passes", "the clock is set back"])
def test_a_batch_is_one_persons_until_its_lease_ends(project, ann, hours):
    numbered(project, "many", 4 * BATCH)
    anns, bens = taken(project, ann), taken(project, add_person(project, "ben"))
    assert len({*anns, *bens}) == 2 * BATCH
    train_scheme(project, "zones")
    assert taken(project, ann) == anns
    with project.database.write() as session:
        moved = now() + timedelta(hours=hours)
        session.execute(update(Lease).filter_by(user_id=ann.id).values(at=moved))
    rank(project, *anns)
    assert taken(project, add_person(project, "cat")) == anns
    assert len({*taken(project, ann), *anns, *bens}) == 3 * BATCH


def test_units_are_shared_only_while_no_other_is_free(project, ann):
    numbered(project, "few", 3)
    ben, anns = add_person(project, "ben"), taken(project, ann)
    assert taken(project, ben) == anns != []
    late = numbered(project, "late", 1)
    assert (taken(project, ben), taken(project, ann)) == ([(late, "s1")], anns)


def test_my_work_shows_the_queues_of_schemes_in_use(project, paper, ann):
    add_person(project, "ben")
    assert advertised(project, ann) == []
    assign(project, [paper], "ben", "zones", blind=False)
    assert advertised(project, ann) == ["zones"]
    label_all(project, ann)
    assert advertised(project, ann) == []
