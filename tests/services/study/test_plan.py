from collections import Counter

import pytest

from annotator.domain.errors import UserError
from annotator.services.accounts.logins import user_for_login_key
from annotator.services.core.blindness import record_exposure
from annotator.services.study import membership
from annotator.services.study.assignments import assign
from annotator.services.study.handover import withdraw
from annotator.services.study.plan import change_plan, get_plan, join, outlook, start
from annotator.services.study.practice_and_pilots import set_purpose
from tests.support.plans import ZONES, add_papers, finish, sample_of, start_zones, work_of, work_on
from tests.support.studies import add_person, bring_in_text, give_labels, labelled, run


@pytest.fixture
def team(project):
    return [add_person(project, name) for name in ("ann", "ben", "cai", "dev")]


def test_with_nothing_set_three_people_label_a_sample_of_ten_blind(project, lead, team):
    papers = add_papers(project, 20)
    foreseen = {paper.key for paper in outlook(project).sample}
    assert work_of(project) == []

    start(project)
    sample = sample_of(project)
    assert (len(sample), sample, papers[0] in sample) == (10, foreseen, False)
    for scheme in ("zones", "citations"):
        work = work_of(project, scheme=scheme, origin="plan")
        assert Counter(each.paper.key for each in work if each.blind) == dict.fromkeys(sample, 3)
        assert sorted(each.paper.key for each in work if not each.blind) == sorted(
            {*papers} - sample
        )
    assert work_of(project, lead) == []
    assert {share.papers for share in outlook(project).shares.values()} <= {10, 11}


def test_the_seed_is_recorded_decides_the_sample_and_is_fixed_at_the_start(project, team):
    add_papers(project, 12)
    samples = []
    for seed in (1, 2, 1):
        change_plan(project, seed=seed)
        samples.append(sample_of(project))
    assert samples[0] == samples[2] != samples[1]
    start(project)
    with pytest.raises(UserError, match="seed cannot change"):
        change_plan(project, seed=2)
    assert (get_plan(project).seed, sample_of(project)) == (1, samples[0])


def test_papers_that_arrive_later_are_dealt_and_the_sample_grows(project, team):
    add_papers(project, 5)
    start_zones(project, team)
    before = sample_of(project)
    add_papers(project, 6, first=5)
    assert (len(before), len(sample_of(project) - before)) == (1, 2)
    assert len({each.paper_id for each in work_of(project)}) == 11
    assert all(each.blind for each in work_of(project) if each.paper.in_sample)


def test_a_newcomer_gets_a_share_but_nothing_that_was_begun(project, team):
    add_papers(project, 8)
    ann, ben = team[:2]
    start_zones(project, [ann], sample_share=0, check_share=0)
    give_labels(project, ann, "p3", ["AIM"])
    join(project, "ben")
    assert [len(work_of(project, each)) for each in (ann, ben)] == [4, 4]
    assert work_on(project, ann, "p3").labelled == 1


def test_a_leavers_work_moves_and_their_labels_stay_until_they_are_back(project, lead, team):
    papers = add_papers(project, 6)
    ann, ben = team[:2]
    start_zones(project, [ann, ben], sample_share=0, check_share=0)
    done, begun, _ = (each.paper.key for each in work_of(project, ann))
    finish(project, ann, done)
    give_labels(project, ann, begun, ["AIM"])

    assert membership.remove(project, "ann").moved == 2
    assert user_for_login_key(project, ann.login_key) is None
    assert {each.paper.key for each in work_of(project, ben)} == set(papers) - {done}
    assert [len(labelled(project, each).labels) for each in (done, begun)] == [len(ZONES), 1]

    membership.bring_back(project, "ann")
    assert work_on(project, ann, begun).state == "open"
    assert sorted(each.paper.key for each in work_of(project)) == papers


def test_papers_assigned_by_hand_move_too(project, team):
    first, second = add_papers(project, 2)
    assign(project, [first], "ann", "zones", blind=True)
    assign(project, [second], "ben", "zones")
    assert membership.remove(project, "ann").moved == 1
    assert work_on(project, team[1], first).blind


def test_the_last_lead_stays(project, lead):
    with pytest.raises(UserError, match="only lead"):
        membership.remove(project, "lead")
    with pytest.raises(UserError, match="only lead"):
        membership.set_role(project, "lead", "annotator")
    assert user_for_login_key(project, lead.login_key).is_lead


def test_a_paper_taken_back_goes_to_someone_else(project, team):
    [paper] = add_papers(project, 1)
    start_zones(project, team[:2], check_share=0)
    [first] = work_of(project)
    withdraw(project, first.id)
    [second] = work_of(project)
    assert (second.paper.key, second.user_id != first.user_id) == (paper, True)


def test_assign_follows_the_plan_before_it_starts_and_warns_of_leaving_the_sample(project, team):
    papers = add_papers(project, 5)
    said = run(project, "assign", *papers, "--to", "ann", "--scheme", "zones")
    assert "1 blind, 4 with suggestions" in said.stdout
    [drawn] = sample_of(project)
    assert work_on(project, team[0], drawn).blind

    said = run(project, "assign", drawn, "--to", "ben", "--scheme", "zones", "--assisted")
    assert "no longer one of the blind papers" in said.stderr
    assert sample_of(project) == set()


def test_the_corpus_can_wait_for_the_pilot(project, team):
    add_papers(project, 5)
    set_purpose(project, ["p2"], "pilot")
    start_zones(project, team, pilot_only=True)
    assert [(each.paper.key, each.blind) for each in work_of(project)] == [("p2", True)] * 4
    change_plan(project, pilot_only=False)
    assert len({each.paper_id for each in work_of(project)}) == 5
    assert work_of(project, team[0])[0].paper.key == "p2"


def test_the_twin_of_a_practice_paper_is_never_drawn(project, team):
    add_papers(project, 2)
    twins = [
        bring_in_text(project, name, title="Lamps and the dawn chorus in town") for name in "ab"
    ]
    set_purpose(project, twins[:1], "practice")
    start_zones(project, team, sample_share=1)
    assert sample_of(project) == {"p1"}


def test_the_lead_is_told_when_too_few_can_be_blind_on_the_sample(project, team):
    add_papers(project, 2)
    change_plan(project, teams={"zones": (team[0].id, team[1].id)})
    assert outlook(project).sighted == 0
    record_exposure(project, team[0], None, "others' labels")
    assert outlook(project).sighted == 1


def test_a_plan_with_nobody_in_it_does_not_start(project, paper, team):
    with pytest.raises(UserError, match="Nobody is in the plan"):
        start_zones(project, [])
