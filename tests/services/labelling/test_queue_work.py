"""Work in the queue leaves a person's own papers, and the plan, as they were."""

from annotator.services.labelling.queue import replace_queue, take_units
from annotator.services.overview.home import own_work
from annotator.services.study.membership import remove
from annotator.services.study.plan import change_plan, join
from tests.support.plans import add_papers, sample_of, start_zones, work_of, work_on
from tests.support.studies import add_person, give_labels, labelled


def label_from_the_queue(project, user, papers):
    with project.database.write() as session:
        replace_queue(session, "zones", [(paper, "s7") for paper in papers])
    batch = take_units(project, user, "zones")
    assert {work.paper.key for work, _ in batch} == set(papers)
    for work, unit in batch:
        give_labels(project, user, work.paper.key, {unit: "OWN"})


def assisted(project, user):
    return [each.paper.key for each in work_of(project, user, blind=False)]


def test_her_place_and_her_next_paper_stay(project, ann):
    add_papers(project, 6)
    start_zones(project, [ann])
    begun, unopened = assisted(project, ann)[:2]
    give_labels(project, ann, begun, {"s2": "AIM"})
    before = work_on(project, ann, begun)
    label_from_the_queue(project, ann, [begun, unopened])
    after = own_work(project, ann).next
    assert (after.id, after.last_unit_id, after.labelled) == (before.id, before.last_unit_id, 2)
    assert work_on(project, ann, unopened).active_at is None


def test_the_plan_still_moves_her_unopened_papers_and_her_labels_stay(project, ann):
    add_papers(project, 10)
    start_zones(project, [ann])
    papers = assisted(project, ann)
    label_from_the_queue(project, ann, papers)
    ben = add_person(project, "ben")
    join(project, "ben")
    moved = set(papers) - {each.paper.key for each in work_of(project, ann)}
    assert moved
    assert moved <= {each.paper.key for each in work_of(project, ben)}
    remove(project, "ann")
    assert [len(labelled(project, paper).labels) for paper in papers] == [1] * len(papers)


def test_a_unit_that_she_holds_can_be_saved_after_its_paper_has_moved(project, ann):
    add_papers(project, 10)
    start_zones(project, [ann])
    papers = assisted(project, ann)
    with project.database.write() as session:
        replace_queue(session, "zones", [(paper, "s7") for paper in papers])
    take_units(project, ann, "zones")
    add_person(project, "ben")
    join(project, "ben")
    assert set(assisted(project, ann)) < set(papers)
    for paper in papers:
        give_labels(project, ann, paper, {"s7": "OWN"})


def test_a_paper_with_queue_work_is_not_drawn_for_the_sample(project, ann):
    add_papers(project, 10)
    start_zones(project, [ann])
    papers = assisted(project, ann)
    label_from_the_queue(project, ann, papers[:-1])
    change_plan(project, sample_share=1)
    assert sample_of(project) & set(papers) == {papers[-1]}
