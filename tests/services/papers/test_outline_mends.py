"""Mending headings, and pasting a reference list."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain import edits
from annotator.domain.errors import ForbiddenError, UserError
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.domain.revision import fresh_ids
from annotator.domain.scope import Scope
from annotator.domain.section_kinds import sections_named
from annotator.revising import mending
from annotator.revising.undoing import reversal_across, reversal_of, undoable, undone
from annotator.services.core.scope import rescope, scope_setting
from annotator.services.papers import headings
from annotator.services.papers.mending import _REVERSAL, mend
from annotator.services.papers.paper_pages import paper_page
from annotator.services.papers.pasted_references import add_references
from annotator.services.study.assignments import assign
from annotator.storage.settings import put_setting
from tests.support.studies import bring_in, give_labels, labelled

LIST = """References
[1] A. Orlen. Bread and law in northern towns. Town History, 4:1-20, 1985.
[2] B. Pask. Bakers in court and their apprentices.
    Legal Studies, 9:3-9, 1992.
"""


def text(first, *texts):
    return Paragraph(tuple(Sentence(f"s{n}", each) for n, each in enumerate(texts, first)))


PAPER = Paper(
    "bread",
    "Bread",
    ("Bo Pask",),
    sections=(
        Section(
            "Abstract", (text(1, "We study bread.", "1 Introduction Prices rose."),), 1, "abstract"
        ),
        Section(
            "were fixed",
            (
                Paragraph((Sentence("s3", "Guilds ruled [1].", (Citation("c1", 13, 16),)),)),
                Paragraph(kind="example", text="2.1 Court rolls"),
                text(4, "Courts did not agree [2].", "A. Orlen wrote on it."),
                Paragraph(kind="caption", text="Dr. Lee agrees [2]. So do we."),
            ),
        ),
        Section(
            "References",
            (
                text(
                    6,
                    "[1] A. Orlen.",
                    "Bread and law in north- ern towns.",
                    "Town History, 4:1–20, 1985.",
                ),
                text(9, "Bread, page 9", "[2] B. Pask. Bakers in court and their apprentices."),
                Paragraph(kind="footnote", text="Legal Studies, 9:3–9, 1992."),
            ),
        ),
    ),
)
INTRODUCTION = {"kind": "make_heading", "sentence": "s2", "end": 14}
PASTE = {"kind": "add_references", "text": LIST}


@pytest.fixture
def paper(project):
    return bring_in(project, PAPER)


@pytest.fixture
def change(project, lead, paper):
    """Gives the paper as it then is, and keeps the reply as `last`."""

    def change(edit, **more):
        change.last = mend(project, lead, "bread", edit | more)
        return paper_page(project, "bread").paper

    return change


def outline(paper):
    return [(each.title, each.level, each.kind) for each in paper.sections]


def test_a_swallowed_heading_opens_an_introduction_and_its_label_waits(project, ann, change):
    assign(project, ["bread"], "ann", "zones", True)
    give_labels(project, ann, "bread", {"s1": "AIM", "s2": "BACKGROUND"})
    before, labels = paper_page(project, "bread").paper, labelled(project, "bread")
    paper = change(INTRODUCTION)
    assert outline(paper)[:2] == [("Abstract", 1, "abstract"), ("1 Introduction", 1, "body")]
    assert 1 in sections_named(paper, "introduction")
    assert paper.sections[1].paragraphs == (text(11, "Prices rose."),)
    assert (change.last["successors"], change.last["to_review"]) == ({"bread/s2": ["bread/s11"]}, 1)
    assert change({"kind": "undo", "mend": change.last["id"]}) == before
    assert labelled(project, "bread") == labels
    assert change(INTRODUCTION).sentences[1].id == "s12"


def test_an_example_becomes_a_heading_whose_level_can_be_set(change):
    paper = change({"kind": "make_heading", "paragraph": 2})
    assert outline(paper)[2] == ("2.1 Court rolls", 2, "body")
    assert paper.units_by_id["s4"].section == 2
    assert change.last["successors"] == {}
    assert outline(change({"kind": "set_level", "section": 2, "level": 1}))[2][1] == 1


def test_a_heading_becomes_text_without_joining_the_body_to_the_abstract(change):
    paper = change({"kind": "make_text", "section": 1})
    assert outline(paper)[1] == ("", 1, "body")
    assert paper.sentences[2].text == "were fixed"
    assert len(change({"kind": "make_text", "section": 2}).sections) == 2


def test_a_caption_becomes_sentences_with_their_citations(change):
    change(PASTE)
    made = change({"kind": "make_text", "paragraph": 4}).paragraphs[4].sentences
    assert [each.text for each in made] == ["Dr. Lee agrees [2].", "So do we."]
    assert [each.reference for each in made[0].citations] == ["r2"]


def test_a_pasted_list_links_citations_and_leaves_the_text(project, ann, change):
    assign(project, ["bread"], "ann", "citations", True)
    give_labels(project, ann, "bread", {"c1": "Neut"}, "citations")
    before = paper_page(project, "bread")
    labels = labelled(project, "bread", "citations")
    paper = change(PASTE)
    assert [(each.label, each.authors) for each in paper.references] == [
        ("1", ("Orlen",)),
        ("2", ("Pask",)),
    ]
    assert [(x.id, x.citation.reference, x.citation.is_self) for x in paper.citations] == [
        ("c1", "r1", False),
        ("c2", "r2", True),
    ]
    assert [each.id for each in paper.sentences] == ["s1", "s2", "s3", "s4", "s5", "s9"]
    assert labelled(project, "bread", "citations") == replace(labels, paper=paper)
    assert "no_references" in before.findings.keys() - paper_page(project, "bread").findings.keys()
    made = change.last["id"]
    with pytest.raises(UserError, match="already"):
        change(PASTE)
    assert change({"kind": "undo", "mend": made}) == before.paper


def test_the_text_of_a_pasted_list_may_stay(change):
    assert len(change(PASTE, remove_text=False).sentences) == len(PAPER.sentences)


def test_raised_numbers_cite_a_pasted_list():
    paper = replace(PAPER, sections=(Section("", (text(1, "Guilds ruled.¹", "Not so²."),)),))
    new = add_references(paper, edits.parse_edit(PASTE), fresh_ids(["s2"])).paper
    assert [(each.text, each.citation.reference) for each in new.citations] == [
        ("¹", "r1"),
        ("²", "r2"),
    ]


def test_the_mark_of_a_note_is_no_place_in_the_list():
    noted = Paragraph((Sentence("s1", "So.²", (Citation("c1", 3, 4, "r1"),)),))
    section = Section("", (noted, Paragraph(kind="example", text="Guilds ruled.¹")))
    paper = Paper("p", sections=(section,), references=(Reference("r1", "A. Orlen, Bread"),))
    made = headings.make_text(paper, edits.MakeText(paragraph=1), fresh_ids(["s1", "c1"]))
    assert [each.id for each in made.paper.citations] == ["c1"]


def test_a_list_stays_while_a_later_citation_needs_it(change):
    change(PASTE)
    pasted = change.last["id"]
    change({"kind": "add_citation", "sentence": "s1", "start": 0, "end": 2, "reference": "r1"})
    with pytest.raises(UserError, match="later change"):
        change({"kind": "undo", "mend": pasted})


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"kind": "make_heading", "sentence": "s3", "end": 14}, "no part of a citation"),
        ({"kind": "make_heading", "sentence": "s3", "start": 99}, "Select"),
        ({"kind": "make_heading", "sentence": "s3", "start": 16}, "has words"),
        ({"kind": "make_heading", "paragraph": 1}, "no such caption"),
        ({"kind": "start_section", "sentence": "s3", "title": "Results"}, "starts here already"),
        ({"kind": "start_section", "sentence": "s4", "title": " "}, "Give the section a heading"),
        ({"kind": "make_text"}, "no such caption"),
        ({"kind": "make_text", "section": 9}, "no such heading"),
        ({"kind": "set_level", "section": 1, "level": 1}, "already"),
        ({"kind": "set_level", "section": 1, "level": 7}, "level"),
        ({"kind": "add_references", "text": " \n\0"}, "Paste"),
    ],
)
def test_a_mend_that_cannot_be_made_says_why(change, edit, cause):
    with pytest.raises(UserError, match=cause):
        change(edit)


def test_only_the_lead_makes_these_mends(project, ann, paper):
    assign(project, ["bread"], "ann", "zones", True)
    for edit in (INTRODUCTION, PASTE):
        with pytest.raises(ForbiddenError):
            mend(project, ann, "bread", edit)


def test_these_mends_need_neither_nltk_nor_scikit_learn():
    code = (
        "import sys; from annotator.services.papers import mending as m;"
        "from annotator.domain.paper import *; from annotator.domain import edits;"
        "p = Paper('p', sections=(Section('', (Paragraph((Sentence('s1', 'So [1].'),)),)),));"
        f"r = m.add_references(p, edits.parse_edit({PASTE!r}), lambda x: 'c1');"
        "assert r.paper.citations and not {'nltk', 'sklearn'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-1, 8), st.integers(0, 40)), max_size=10))
def test_any_mends_can_be_undone_back_to_the_paper(steps):
    paper, new_id, log = PAPER, fresh_ids(PAPER.units_by_id), {}

    def free():
        return sorted(undoable(paper, dict(reversed(log.items()))))

    def revised(kind, n):
        sentence = paper.sentences[n % len(paper.sentences)].id if paper.sentences else ""
        section, shown = n % len(paper.sections), n % max(len(paper.paragraphs), 1)
        match kind:
            case -1:
                edit = edits.StartSection(sentence=sentence, title="Results")
                return headings.start_section(paper, edit)
            case 0:
                edit = edits.MakeHeading(sentence=sentence, end=[None, 2][n % 2])
                return headings.make_heading(paper, edit, new_id)
            case 1:
                return headings.make_heading(paper, edits.MakeHeading(paragraph=shown), new_id)
            case 2:
                return headings.make_text(paper, edits.MakeText(section=section), new_id)
            case 3:
                return headings.make_text(paper, edits.MakeText(paragraph=shown), new_id)
            case 4:
                return headings.set_level(paper, edits.SetLevel(section=section, level=n % 3 + 1))
            case 5:
                return add_references(paper, edits.parse_edit(PASTE), new_id)
            case 6:
                return mending.remove_sentence(paper, edits.RemoveSentence(sentence=sentence))
        return mending.join(paper, edits.Join(sentence=sentence), new_id)

    for step, (kind, n) in enumerate(steps):
        if kind == 8:
            if keys := free():
                paper = undone(paper, log.pop(keys[n % len(keys)]))
            continue
        try:
            revision = revised(kind, n)
        except UserError:
            continue
        reversal = (reversal_across if kind < 6 else reversal_of)(paper, revision)
        stored = _REVERSAL.dump_python(reversal, mode="json", exclude_defaults=True)
        paper, log[step] = revision.paper, _REVERSAL.validate_python(stored)
    while log:
        assert max(log) in free()
        paper = undone(paper, log.pop(max(log)))
    assert paper == PAPER


def test_a_new_heading_says_what_it_takes_out_of_the_scope(project, change):
    with project.database.write() as session:
        put_setting(session, scope_setting("zones"), Scope(sections=("were fixed",)).model_dump())
        rescope(session, paper_page(project, "bread").row.id)
    assert outline(change({"kind": "make_heading", "sentence": "s3", "end": 6}))[2][1] == 2
    assert "scope_changes" not in change.last
    change({"kind": "set_level", "section": 2, "level": 1})
    assert change.last["scope_changes"] == ["3 sentences left the scope of Argumentative zones."]
    change({"kind": "undo", "mend": change.last["id"]})
    assert change.last["scope_changes"] == [
        "3 sentences came into the scope of Argumentative zones."
    ]
    change({"kind": "make_heading", "sentence": "s4", "end": 6, "level": 1})  # the rest of s4 too
    assert change.last["scope_changes"] == ["2 sentences left the scope of Argumentative zones."]


def test_a_section_starts_at_a_sentence_and_no_label_waits(project, ann, change):
    assign(project, ["bread"], "ann", "zones", True)
    give_labels(project, ann, "bread", {"s4": "AIM", "s5": "BACKGROUND"})
    before = change({"kind": "make_heading", "paragraph": 2})
    labels = labelled(project, "bread")
    paper = change({"kind": "start_section", "sentence": "s5", "title": "Findings so far"})
    assert outline(paper)[2:4] == [("2.1 Court rolls", 2, "body"), ("Findings so far", 1, "body")]
    assert [x.sentence for x in paper.sentences] == [x.sentence for x in before.sentences]
    assert (paper.units_by_id["s4"].section, paper.units_by_id["s5"].section) == (2, 3)
    assert change.last["to_review"] == 0
    assert labelled(project, "bread") == replace(labels, paper=paper)
    assert change({"kind": "undo", "mend": change.last["id"]}) == before
