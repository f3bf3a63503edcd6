"""The plan, progress, the queue and review follow a scheme's scope and sample."""

import pytest

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paper import Reference
from annotator.domain.scope import ChosenWork, Scope
from annotator.services.core.blindness import blind_papers
from annotator.services.core.schemes import get_scheme
from annotator.services.core.snapshot import open_snapshot
from annotator.services.exports.export_choices import export_choices
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.queue import take_units
from annotator.services.papers.metadata_upload import apply_table
from annotator.services.review.decisions import decide
from annotator.services.review.disputes import Focus, overview
from annotator.services.study.assignments import assign
from annotator.services.study.gaps import find_gaps
from annotator.services.study.plan import follow_plan, outlook, start
from annotator.services.study.practice_and_pilots import list_practice
from annotator.services.study.progress import get_progress
from annotator.services.study.scope import draw_sample, drop_sample, set_scope
from annotator.services.study.scope_changes import choose_scope
from annotator.services.study.scope_sizes import read_sizes
from tests.support.plans import (
    ZONES,
    add_papers,
    finish,
    make_practice,
    sample_of,
    start_zones,
    work_of,
)
from tests.support.studies import add_person, give_labels, labelled, run

INTRODUCTIONS = Scope(sections=("introduction",))


def drawn(project):
    with open_snapshot(project, "zones") as snapshot:
        return {f"{each.paper.id}/{unit}" for each in snapshot.papers for unit in each.drawn or ()}


def give_fields(project, fields):
    rows = "".join(f"{paper},{field}\n" for paper, field in fields.items())
    apply_table(project, "fields.csv", f"document,discipline\n{rows}".encode())


def test_narrowing_hides_labels_and_widening_shows_them_again(project, ann, paper):
    assign(project, [paper], "ann", "zones")
    give_labels(project, ann, paper, ZONES[:6])
    set_scope(project, "zones", INTRODUCTIONS)
    assert [each.unit for each in labelled(project, paper).labels] == ["s1", "s2", "s3", "s4"]
    assert (get_progress(project).work.done, get_progress(project).work.left) == (4, 0)
    give_labels(project, ann, paper, {"s7": "OWN", "s1": None})
    assert (get_progress(project).work.done, get_progress(project).work.left) == (3, 1)
    set_scope(project, "zones", Scope())
    assert len(labelled(project, paper).labels) == 6
    assert (get_progress(project).work.done, get_progress(project).work.left) == (6, 2)


def test_a_paper_handed_in_goes_back_when_the_scope_asks_for_more(project, ann, paper):
    set_scope(project, "zones", INTRODUCTIONS)
    assign(project, [paper], "ann", "zones")
    finish(project, ann, paper, ZONES[:4])
    with project.database.read() as session:
        assert find_gaps(session) == []
    set_scope(project, "zones", Scope())
    assert [(each.state, each.done, each.total) for each in work_of(project)] == [("open", 4, 8)]


def test_the_plan_deals_and_samples_within_the_scope(project, lead, ann):
    papers, bob = add_papers(project, 10), add_person(project, "bob")
    give_fields(project, dict.fromkeys(papers[5:], "law"))
    start_zones(project, [ann, bob], sample_share=0.4)
    set_scope(project, "zones", Scope(metadata={"discipline": ("Law",)}))
    assert {each.paper.key for each in work_of(project)} == set(papers[5:])
    assert len(sample_of(project)) == 2
    assert sample_of(project) < set(papers[5:])
    assert (outlook(project).papers, outlook(project).sample_wanted) == (5, 2)
    give_fields(project, {papers[0]: "law"})
    follow_plan(project)
    assert {each.paper.key for each in work_of(project)} == {papers[0], *papers[5:]}


def test_a_first_plan_is_of_the_scheme_that_has_a_scope(project, lead, paper):
    entry = Reference("", "Varga 2016. Lamps and blackbirds.", ("Varga",), "2016")
    known = Reference("r1", "Varga, E. 2016. Lamps and blackbirds.", ("Varga",), "2016")
    set_scope(
        project, "citations", Scope(works=(ChosenWork(name="Varga", entries=(entry, known)),))
    )
    start(project)
    assert [(each.scheme, each.total) for each in work_of(project)] == [("citations", 2)]


def test_work_that_the_scope_empties_blinds_nobody(project, ann):
    first, second = add_papers(project, 2)
    give_fields(project, {first: "law"})
    assign(project, [first, second], "ann", "zones", blind=True)
    set_scope(project, "zones", Scope(metadata={"discipline": ("law",)}))
    with project.database.read() as session:
        assert len(blind_papers(session, ann.id)) == 1
    assert [each.paper.key for each in work_of(project)] == [first]


def test_a_sample_grows_and_takes_its_share_of_late_papers(project, ann):
    add_papers(project, 5)
    start_zones(project, [ann])
    draw_sample(project, "zones", 10, seed=1)
    first = drawn(project)
    assert len(first) == get_progress(project).work.left == 10
    draw_sample(project, "zones", 20)
    second = drawn(project)
    assert first < second
    assert len(second) == 20
    add_papers(project, 3, first=5)
    late = drawn(project) - second
    assert 0 < len(late) < 24
    assert {unit.split("/")[0] for unit in late} <= {"p5", "p6", "p7"}
    drop_sample(project, "zones")
    assert get_progress(project).work.left == 64


def test_the_queue_offers_the_scope_without_the_sample(project, ann, paper):
    assign(project, [paper], "ann", "zones", blind=False)
    set_scope(project, "zones", INTRODUCTIONS)
    draw_sample(project, "zones", 1, seed=1)
    offered = {f"{paper}/{unit}" for _, unit in take_units(project, ann, "zones")}
    assert offered == {f"{paper}/s{number}" for number in range(1, 5)} - drawn(project)


def test_disputes_outside_the_scope_wait_for_nobody(project, lead, ann, paper):
    for person, label in ((ann, "OWN"), (add_person(project, "bob"), "AIM")):
        assign(project, [paper], person.name, "zones", blind=True)
        finish(project, person, paper, [label] * 8)

    zones = get_scheme(project, "zones")

    def open_cases():
        return sum(each.wanted for each in overview(project, lead, zones, Focus()).papers)

    assert open_cases() == 8
    set_scope(project, "zones", INTRODUCTIONS)
    assert open_cases() == 4
    with pytest.raises(NotFoundError, match="scope"):
        decide(project, lead, "zones", f"{paper}/s5", "OWN")


def test_practice_needs_answers_for_the_scope_alone(project, lead):
    practice, _ = add_papers(project, 2)
    set_scope(project, "zones", INTRODUCTIONS)
    draw_sample(project, "zones", 1)
    make_practice(project, lead, practice, ZONES[:4])
    zones = next(each for each in list_practice(project).papers if each.scheme.name == "zones")
    assert (zones.units, zones.gold, zones.ready) == (4, 4, True)


def test_an_empty_scope_changes_nothing(project, paper):
    with pytest.raises(UserError, match="takes no sentence"):
        set_scope(project, "zones", Scope(sections=("conclusion",)))
    assert labelled(project, paper).scope is None


def test_the_sample_command_says_that_it_opened_a_paper_again(project, ann, paper):
    draw_sample(project, "zones", 1)
    assign(project, [paper], "ann", "zones")
    hand_in(project, ann, work_of(project)[0].id)
    said = run(project, "sample", "--scheme", "zones", "--drop").stderr
    assert "1 handed-in paper is open again" in said


def test_a_hand_in_stands_again_when_a_widening_is_taken_back(project, ann, paper):
    set_scope(project, "zones", INTRODUCTIONS)
    assign(project, [paper], "ann", "zones")
    finish(project, ann, paper, ZONES[:4])
    [before] = work_of(project)
    assert choose_scope(project, "zones", Scope()) == [
        "1 handed-in paper is open again, with more to label."
    ]
    assert choose_scope(project, "zones", INTRODUCTIONS) == []
    assert [(x.state, x.handed_in_at) for x in work_of(project)] == [
        ("handed_in", before.handed_in_at)
    ]
    set_scope(project, "zones", Scope())
    give_labels(project, ann, paper, {"s1": "CONTRAST"})
    set_scope(project, "zones", INTRODUCTIONS)
    assert [each.state for each in work_of(project)] == ["open"]


def test_values_that_differ_in_letter_case_are_one_everywhere(project):
    papers = add_papers(project, 4)
    give_fields(project, dict(zip(papers, ["Law", "law ", "Law", "Art"], strict=True)))
    assert read_sizes(project, "zones").columns["discipline"] == {"Law": 3, "Art": 1}
    assert export_choices(project).metadata["discipline"] == {"Law": 3, "Art": 1}
    draw_sample(project, "zones", 5, by="discipline", seed=1)
    strata = read_sizes(project, "zones").strata("discipline")
    assert {name: each.drawn for name, each in strata.items()} == {"Art": 5, "Law": 5}
    give_fields(project, dict(zip(papers, ["Law", "Music", "Maths", "Art"], strict=True)))
    assert len(export_choices(project).metadata["discipline"]) == 4


def of_fields(*names):
    return Scope(metadata={"discipline": names})


@pytest.mark.parametrize("seed", range(3))
def test_a_sample_keeps_its_size_in_each_group_of_another_scope(project, seed):
    papers = add_papers(project, 4)
    give_fields(project, dict(zip(papers, ["Art", "Law", "Law", "Music"], strict=True)))
    set_scope(project, "zones", of_fields("Art"))
    draw_sample(project, "zones", 7, by="discipline", seed=seed)
    first = drawn(project)
    set_scope(project, "zones", of_fields("Law", "Music"))
    strata = read_sizes(project, "zones").strata("discipline")
    assert {name: each.drawn for name, each in strata.items()} == {"Law": 7, "Music": 7}
    set_scope(project, "zones", of_fields("Art"))
    assert drawn(project) == first


def test_a_wider_scope_keeps_the_labelled_sample_and_a_slip_can_be_undone(project, ann):
    papers = add_papers(project, 4)
    give_fields(project, dict(zip(papers, ["Art", "Law", "Law", "Law"], strict=True)))
    set_scope(project, "zones", of_fields("Art"))
    draw_sample(project, "zones", 4, seed=1)
    first = drawn(project)
    assign(project, papers[:1], "ann", "zones")
    give_labels(project, ann, papers[0], {unit.split("/")[1]: "OWN" for unit in first})
    set_scope(project, "zones", Scope())
    assert first < drawn(project)
    set_scope(project, "zones", of_fields("Art"))
    assert drawn(project) == first
