import random
from collections import Counter
from dataclasses import replace

import pytest

from annotator.domain.plan import Plan
from annotator.services.study.dealing_rules import Stock, deal, draw_sample, places


def families(count):
    return [f"p{number}" for number in range(count)]


def stock(plan, count, chance):
    sample = draw_sample(plan, families(count), (), ())
    return [
        Stock(
            number,
            family,
            {"zones": chance.randint(80, 300), "citations": chance.randint(0, 60)},
            "sample" if family in sample else "plain",
        )
        for number, family in enumerate(families(count))
    ]


def planned(people, seed=1, **settings):
    team = tuple(range(people))
    return Plan(seed=seed, teams={"zones": team, "citations": team}, **settings)


@pytest.mark.parametrize(
    ("papers", "size"),
    [(0, 0), (1, 0), (2, 1), (15, 3), (19, 4), (20, 10), (50, 10), (51, 11), (1000, 200)],
)
def test_the_default_sample_is_a_fifth_and_at_least_ten_of_twenty(papers, size):
    assert len(draw_sample(Plan(seed=1), families(papers), (), ())) == size


def test_every_paper_but_the_first_is_drawn_about_equally_often():
    draws = Counter(
        family
        for seed in range(1000)
        for family in draw_sample(Plan(seed=seed), families(11), (), ())
    )
    assert draws.keys() == set(families(11)[1:])
    assert all(240 < count < 360 for count in draws.values())  # 300, within four deviations


def test_the_sample_grows_and_keeps_what_it_drew_but_takes_nothing_spent():
    plan = Plan(seed=7)
    early = draw_sample(plan, families(10), (), ())
    spent = set(families(10)) - early
    later = draw_sample(plan, families(30), early, spent)
    assert (len(later), later >= early, later & spent) == (10, True, set())


@pytest.mark.parametrize("seed", range(25))
def test_any_plan_staffs_every_paper_evenly_and_dealing_again_changes_nothing(seed):
    chance = random.Random(seed)
    people, per_paper = chance.randint(1, 6), chance.randint(1, 3)
    plan = planned(people, seed, per_paper=per_paper)
    papers = stock(plan, chance.randint(20, 60), chance)
    dealt = deal(plan, papers, [])

    for paper in papers:
        zones = [each for each in dealt if (each.paper, each.scheme) == (paper.id, "zones")]
        assert len({each.person for each in zones}) == len(zones)
        blind = [each.blind for each in zones if not each.check]
        wanted = [True] * 3 if paper.part == "sample" else [False] * per_paper
        assert blind == wanted[:people]
    ways = Counter(
        (person, paper) for person, paper, _ in {(w.person, w.paper, w.blind) for w in dealt}
    )
    assert set(ways.values()) == {1}  # nobody is blind in one scheme and assisted in the other
    loads = [sum(each.left for each in dealt if each.person == one) for one in range(people)]
    assert max(loads) - min(loads) <= 360  # the largest paper there can be
    assert set(deal(plan, papers, dealt)) == set(dealt)


def test_a_tenth_of_the_assisted_papers_is_checked_blind_by_someone_else():
    plan = planned(3)
    dealt = deal(plan, stock(plan, 50, random.Random(0)), [])
    zones = [each for each in dealt if each.scheme == "zones"]
    checks = [each for each in zones if each.check]
    assisted = {each.paper: each.person for each in zones if not each.blind}
    assert (len(assisted), len(checks)) == (40, 4)
    assert all(each.blind and assisted[each.paper] != each.person for each in checks)


@pytest.mark.parametrize("seed", range(5))
def test_a_paper_begun_in_one_scheme_is_checked_in_both(seed):
    plan = planned(2, seed, sample_share=0)
    papers = [Stock(number, f"p{number}", {"zones": 10, "citations": 3}) for number in range(20)]
    first = deal(plan, papers, [])
    checked = {each.paper for each in first if each.check}
    begun = [
        replace(each, movable=False)
        for each in first
        if each.paper in checked and each.scheme == "zones" and not each.check
    ]
    checks = Counter(each.paper for each in deal(plan, papers, begun) if each.check)
    assert checks == dict.fromkeys(checked, 2)


def test_the_sample_goes_to_those_who_can_still_be_blind():
    plan, paper = planned(4), Stock(1, "p1", {"zones": 9}, "sample")
    assert {each.person for each in deal(plan, [paper], [], seen={(0, "p1")})} == {1, 2, 3}


def test_a_leaver_keeps_what_is_finished_and_the_rest_is_dealt_again():
    plan = planned(2, sample_share=0, check_share=0)
    papers = [Stock(number, f"p{number}", {"zones": 10}) for number in range(6)]
    held = deal(plan, papers, [])
    mine = next(each for each in held if each.person == 1)
    held[held.index(mine)] = done = replace(mine, movable=False, left=0)
    after = deal(planned(1, sample_share=0, check_share=0), papers, held)
    assert [each for each in after if each.person == 1] == [done]
    assert sorted(each.paper for each in after) == list(range(6))


def test_practice_and_pilots_lead_and_the_sample_is_spread_through_the_rest():
    parts = ["plain"] * 12 + ["sample"] * 3 + ["pilot", "practice"]
    papers = [Stock(number, f"p{number}", {}, part) for number, part in enumerate(parts)]
    found = places(Plan(seed=3), papers, (), range(12, 17))
    order = [parts[paper] for paper in sorted(found, key=found.get)]
    assert order[:3] == ["practice", "pilot", "plain"]
    assert [order[at : at + 5].count("sample") for at in (2, 7, 12)] == [1, 1, 1]


@pytest.mark.parametrize("seed", range(25))
def test_joined_schemes_have_the_same_people_as_blind_wherever_both_have_units(seed):
    chance = random.Random(seed)
    plan = planned(chance.randint(1, 5), seed, per_paper=chance.randint(1, 2), check_share=0.3)
    papers = stock(plan, 30, chance)
    for paper in chance.sample(papers, 10):
        paper.sizes[chance.choice(["zones", "citations"])] = 0
    begun = [
        replace(each, movable=False)
        for each in deal(plan.model_copy(update={"teams": {"zones": (0, 1)}}), papers, [])
        if each.paper < 8 and each.person in plan.teams["zones"]
    ]
    joined = [("citations", "zones")]
    dealt = deal(plan, papers, begun, joined=joined)

    both = {paper.id for paper in papers if all(paper.sizes.values())}
    zones, citations = (
        {
            (x.person, x.paper, x.blind, x.check)
            for x in dealt
            if x.scheme == name and x.paper in both
        }
        for name in ("zones", "citations")
    )
    assert zones == citations
    assert {each[1] for each in zones} == both
    assert set(begun) <= set(dealt) == set(deal(plan, papers, dealt, joined=joined))
