from dataclasses import replace

import jsonschema
import pytest

from annotator.authoring.guideline_edits import with_example
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.domain.scheme import Scheme
from annotator.learning.language.examples import QuotingText
from annotator.learning.language.prompt import Instructions, answer_shape, passages
from tests.support.studies import small_paper

SENTENCE = "We ask whether *lamps* [alone] wake the robins of Leeds before the traffic begins."
SCHEME = Scheme(
    name="s", unit="sentence", labels=[{"name": "Aim", "examples": [SENTENCE]}, {"name": "Own"}]
)


def every(paper, kind="sentence"):
    return passages(paper, kind, paper.units_by_id)


@pytest.mark.parametrize("example", [SENTENCE, "Not so.", "我们研究路灯是否会唤醒知更鸟。"])
def test_an_adjudicated_example_goes_with_its_reason_and_the_others_stay(example):
    text = with_example("", SCHEME, SCHEME.labels[0], example, "It is the question.")
    text = with_example(text, SCHEME, SCHEME.labels[0], "Here we map peat.", "It is the offer.")
    instructions = Instructions(SCHEME, text)
    assert "It is the question." in instructions.without(["Owls hunt by night in open woods."])
    left = instructions.without([example])
    assert "It is the question." not in left and example[-8:] not in left
    assert "Here we map peat." in left and "It is the offer." in left


@pytest.mark.parametrize(
    "written",
    [
        "- “we ask whether lamps alone wake the ROBINS” is Aim.\n  It asks.",
        "1. Aim, since it asks.\n   > We ask whether lamps\n   > alone wake the robins of York.",
        "| Text | Label |\n|---|---|\n| … the robins of Leeds before the traffic begins | Aim |",
        "> wake the robins\n\nThat is Aim.",
        "We took “whether lamps alone wake the robins of Leeds”\r\nto be Aim.",
    ],
)
def test_an_example_is_known_however_the_lead_wrote_it(written):
    stock = "Look for “we ask whether” and “wake the robins of”."
    left = QuotingText(f"# Rules\n\n{stock}\n\n{written}\n\n# More").without([SENTENCE])
    assert "Aim" not in left and stock in left and "# More" in left


def test_the_schemes_own_examples_are_checked_too():
    assert "Leeds" in Instructions(SCHEME, "").without()
    assert "Leeds" not in Instructions(SCHEME, "").without([SENTENCE])


def test_a_request_has_one_paragraph_and_numbers_only_what_is_asked():
    [passage] = passages(small_paper("robins"), "sentence", {"s2", "s4"})
    assert passage.message.splitlines() == [
        "Paper: On robins",
        "Section: Introduction",
        "Paragraph:",
        "- Songbirds sing most around dawn.",
        "1. Varga (2016) recorded blackbirds under street lamps.",
        "- That survey could not separate light from noise.",
        "2. Here we test whether lamps alone wake robins.",
    ]


def test_the_members_of_a_range_are_told_apart_and_a_tables_context_is_given():
    cited = (Citation("c1", 6, 11, "r1"), Citation("c2", 6, 11, "r2", is_self=True))
    paragraphs = (
        Paragraph(kind="context", text="Birds sing."),
        Paragraph((Sentence("s1", "As in [1–2].", cited),)),
        Paragraph(kind="caption", text="Figure 1"),
    )
    entries = (Reference("r1", "Varga.", label="1"), Reference("r2", "Okafor.", label="2"))
    [passage] = every(
        Paper("p", sections=(Section("", paragraphs),), references=entries), "citation"
    )
    assert passage.message.splitlines()[0] == "Before: Birds sing."
    assert passage.message.splitlines()[-2:] == [
        "1. As in ⟦[1–2]⟧. | Cites: [1] Varga.",
        "2. As in ⟦[1–2]⟧. | Cites: [2] Okafor. | The authors' own work",
    ]
    assert "Figure" not in passage.message


def test_a_tables_rows_are_read_together_unless_something_stands_between():
    rows = [Paragraph((Sentence(f"s{n}", f"Row {n}."),)) for n in range(1, 6)]
    first = Section("A", (*rows[:3], Paragraph(kind="context", text="Elsewhere."), rows[3]))
    paper = Paper("p", sections=(first, Section("B", (rows[4],))))
    assert [len(each.units) for each in every(paper)] == [3, 1, 1]
    assert len(passages(paper, "sentence", {"s2"})[0].sentences) == 3


def test_an_endless_paragraph_is_asked_about_in_short_requests():
    paper = small_paper("long", [[f"Sentence {n} {'goes on ' * (n % 90)}." for n in range(500)]])
    found = every(paper)
    assert [unit for each in found for unit in each.units] == list(paper.sentences)
    assert max(len(each.message) for each in found) < 10_000
    assert len(passages(paper, "sentence", {"s1", "s400"})) == 2
    part = replace(found[9], units=found[9].units[1:-1])
    assert set(part.sentences) <= set(found[9].sentences), "a resumed run would send more"


def test_the_shape_takes_only_the_schemes_labels_for_every_unit():
    fits = jsonschema.Draft202012Validator(answer_shape(SCHEME, 2)).is_valid
    good = {"label": "Aim", "evidence": ""}
    assert fits({"1": good, "2": good})
    assert not fits({"1": good}) and not fits({"1": good, "2": good | {"label": "Gap"}})
