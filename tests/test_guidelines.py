"""The shipped guidelines say what the shipped schemes say."""

import re

import pytest
from markdown_it import MarkdownIt

from annotator.domain.template import TEMPLATE, shipped_scheme

AIDS = {
    "zones": ["OWN or BASIS?", "OWN or CONTRAST?", "AIM or OWN?", "OTHER or BACKGROUND?"],
    "citations": [
        "PUse or PSim?",
        "PUse or PBas?",
        "PUse or PModi?",
        "Weak or CoCo-?",
        "CoCo- or CoCoR0?",
    ],
}

each_scheme = pytest.mark.parametrize("name", AIDS)


def guideline(name):
    return (TEMPLATE / "guidelines" / f"{name}.md").read_text("utf-8")


def section(name, heading):
    """The text under a heading, which must occur once, up to the next heading."""
    (text,) = re.findall(rf"^{re.escape(heading)}\n(.*?)(?=^#|\Z)", guideline(name), re.M | re.S)
    return text


def routes(scheme):
    """Every run of answers that the tree allows, with the label that it ends on."""
    questions = {step.id: step for step in scheme.tree}

    def follow(place, answers):
        if place in questions:
            yield from follow(questions[place].yes, (*answers, "yes"))
            yield from follow(questions[place].no, (*answers, "no"))
        else:
            yield answers, place

    return dict(follow(scheme.tree[0].id, ()))


@each_scheme
def test_every_label_has_numbered_cases_with_examples_and_near_misses(name):
    for label in shipped_scheme(name).names:
        cases, near_misses = section(name, f"### {label}").split("**Near misses**")
        assert len(re.findall(r"^\d+\. .+\n +> ", cases, re.M)) >= 3, label
        assert len(re.findall(r"^- ", near_misses, re.M)) >= 2, label


@each_scheme
def test_every_aid_has_examples_of_both_its_labels(name):
    for aid in AIDS[name]:
        answers = re.findall(r"\| (\S+) \|$", section(name, f"### {aid}"), re.M)
        assert set(answers) - {"Label"} == set(aid.removesuffix("?").split(" or "))


@each_scheme
def test_the_printed_tree_has_the_schemes_questions_and_branches(name):
    tree = shipped_scheme(name).tree
    jumps = {step.id: f"go to {number}" for number, step in enumerate(tree, 1)}
    printed = re.findall(
        r"^(\d+)\. \*\*(.+)\*\*\n +Yes: (.+)\. No: (.+)\.$", section(name, "## Decision tree"), re.M
    )
    assert printed == [
        (str(number), step.question, jumps.get(step.yes, step.yes), jumps.get(step.no, step.no))
        for number, step in enumerate(tree, 1)
    ]


@each_scheme
def test_every_label_can_be_reached_in_the_tree(name):
    scheme = shipped_scheme(name)
    assert set(routes(scheme).values()) == set(scheme.names)


def test_the_seven_walks_end_on_their_own_labels():
    scheme = shipped_scheme("zones")
    walks = re.findall(
        r"Answers: (.+) → \*\*(\w+)\*\*", section("zones", "## Seven walks through the tree")
    )
    assert sorted(label for _, label in walks) == sorted(scheme.names)
    for answers, label in walks:
        assert routes(scheme)[tuple(answers.split(", "))] == label


def test_every_example_of_a_function_that_needs_evidence_shows_it():
    for label in shipped_scheme("citations").labels:
        for example in re.findall(r"^ +> .+", section("citations", f"### {label.name}"), re.M):
            assert ("**" in example) == (label.evidence == "required"), example


@each_scheme
def test_a_guideline_has_no_html_and_its_tables_fit_a_side_panel(name):
    html = MarkdownIt("commonmark").enable("table").render(guideline(name))
    assert html == MarkdownIt("commonmark", {"html": False}).enable("table").render(guideline(name))
    assert {head.count("<th>") for head in re.findall("<thead>.*?</thead>", html, re.S)} == {2}
