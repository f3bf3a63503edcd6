"""Papers are dealt with the write lock free, and what is saved meanwhile is respected."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from annotator.services.core.people import list_people
from annotator.services.study import dealing, membership
from annotator.services.study.plan import change_plan, get_plan, outlook, start
from tests.support.plans import add_papers, finish, start_zones, work_of
from tests.support.studies import add_person, give_labels, labelled


@pytest.fixture
def team(project, lead):
    add_papers(project, 10)
    return [add_person(project, name) for name in ("ann", "bea", "cem")]


@pytest.fixture
def meanwhile(monkeypatch):
    """Does each action in another thread while one deal is worked out, and lists the deals."""
    work_out = dealing.work_out

    def arrange(*actions):
        deals = []

        def overtaken(position):
            if len(deals) < len(actions):
                ThreadPoolExecutor().submit(actions[len(deals)]).result(timeout=20)
            deals.append(work_out(position))
            return deals[-1]

        monkeypatch.setattr(dealing, "work_out", overtaken)
        return deals

    return arrange


def papers_of(project, person):
    return [each.paper.key for each in work_of(project, person)]


def labelling(project, person, paper, unit="s1"):
    return lambda: give_labels(project, person, paper, {unit: "AIM"})


@pytest.mark.parametrize("begun", [1, 4])
def test_papers_begun_during_a_deal_stay_with_their_person(project, team, meanwhile, begun):
    ann, bea, cem = team
    start_zones(project, [ann], sample_share=0, check_share=0)
    opened = papers_of(project, ann)[:begun]
    deals = meanwhile(*(labelling(project, ann, paper) for paper in opened))
    change_plan(project, teams={"zones": (bea.id, cem.id)})
    assert len(deals) == begun + 1
    assert papers_of(project, ann) == opened
    assert all(len(labelled(project, paper).labels) == 1 for paper in opened)
    assert sorted(papers_of(project, None)) == [f"p{number}" for number in range(10)]


def test_more_labels_on_an_open_paper_make_no_deal_stale(project, team, meanwhile):
    start_zones(project, team)
    paper = papers_of(project, team[0])[0]
    labelling(project, team[0], paper)()
    deals = meanwhile(labelling(project, team[0], paper, "s2"))
    membership.remove(project, "cem")
    assert len(deals) == 1
    assert papers_of(project, team[2]) == []


def test_what_a_person_labels_as_they_are_removed_is_kept(project, team, meanwhile):
    start_zones(project, team, sample_share=0, check_share=0)
    theirs = papers_of(project, team[2])
    meanwhile(labelling(project, team[2], theirs[0]))
    assert membership.remove(project, "cem").moved == len(theirs)
    assert len(labelled(project, theirs[0]).labels) == 1
    assert len(papers_of(project, team[0]) + papers_of(project, team[1])) == 10


def test_nobody_is_dealt_papers_who_was_removed_during_the_start(project, team, meanwhile):
    change_plan(project, teams={"zones": tuple(each.id for each in team)})
    meanwhile(lambda: membership.remove(project, "cem"))
    start(project)
    assert {each.user.name for each in work_of(project)} == {"ann", "bea"}
    assert len(set(papers_of(project, None))) == 10


def test_a_change_that_is_cut_off_leaves_nothing_and_can_be_repeated(project, team, meanwhile):
    def interrupt():
        raise KeyboardInterrupt

    change_plan(project, teams={"zones": tuple(each.id for each in team)})
    meanwhile(interrupt)
    with pytest.raises(KeyboardInterrupt):
        start(project)
    assert (get_plan(project).started_at, work_of(project)) == (None, [])
    meanwhile()
    start(project)
    before = papers_of(project, team[2])
    meanwhile(interrupt)
    with pytest.raises(KeyboardInterrupt):
        membership.remove(project, "cem")
    assert papers_of(project, team[2]) == before != []
    assert not any(each.removed_at for each in list_people(project))


def test_the_totals_of_a_started_plan_are_those_that_were_foreseen(project, team):
    change_plan(project, teams={"zones": tuple(each.id for each in team)}, check_share=0.3)
    foreseen = outlook(project)
    start(project)
    standing = outlook(project)
    assert standing.shares == foreseen.shares
    assert standing.checks == foreseen.checks > 0
    finish(project, team[0], papers_of(project, team[0])[0])
    labelling(project, team[1], papers_of(project, team[1])[0])()
    membership.remove(project, "cem")
    previewed = outlook(project, per_paper=2)
    change_plan(project, per_paper=2)
    assert outlook(project).shares == previewed.shares
