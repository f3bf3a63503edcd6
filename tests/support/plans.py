"""Running planned studies through the product's own services."""

from string import ascii_uppercase

from annotator.services.core.papers import list_papers
from annotator.services.labelling.hand_in import hand_in
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import list_assignments
from annotator.services.study.plan import change_plan, start
from annotator.services.study.practice_and_pilots import set_purpose
from tests.support.studies import SENTENCES, bring_in_text, give_labels

ZONES = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "BASIS"]


def add_papers(project, count, first=0):
    """No two share enough text to pass for duplicates."""
    return [
        bring_in_text(
            project,
            f"p{number}",
            [
                [f"In trial {ascii_uppercase[number]}: {text}" for text in texts]
                for texts in SENTENCES
            ],
        )
        for number in range(first, first + count)
    ]


def start_zones(project, people, **settings):
    change_plan(project, teams={"zones": tuple(each.id for each in people)}, **settings)
    start(project)


def work_of(project, person=None, **where):
    return [
        each
        for each in list_assignments(project, person)
        if all(getattr(each, key) == value for key, value in where.items())
    ]


def work_on(project, person, paper):
    """In zones, and of the latest round."""
    found = [each for each in work_of(project, person, scheme="zones") if each.paper.key == paper]
    return max(found, key=lambda each: each.round)


def finish(project, person, paper, labels=ZONES, **fields):
    give_labels(project, person, paper, labels, **fields)
    return hand_in(project, person, work_on(project, person, paper).id)


def sample_of(project):
    return {paper.key for paper in list_papers(project) if paper.in_sample}


def make_practice(project, lead, paper, gold=ZONES):
    set_purpose(project, [paper], "practice")
    for number, label in enumerate(gold, 1):
        decide(project, lead, "zones", f"{paper}/s{number}", label, reason=f"Because {number}.")
