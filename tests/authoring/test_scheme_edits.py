from itertools import permutations
from pathlib import Path

import pytest

from annotator.authoring.guideline_edits import UNDESCRIBED, guideline_following, with_example
from annotator.authoring.scheme_changes import guideline_changes
from annotator.authoring.scheme_edits import Draft
from annotator.domain.scheme import parse_scheme
from annotator.web.markdown import markdown_html

ROOT = Path(__file__).parents[2]
SHIPPED = {
    name: (ROOT / "schemes" / f"{name}.toml").read_text("utf-8") for name in ("zones", "citations")
}
ZONES = parse_scheme("zones", SHIPPED["zones"])


def edited(name, edit, *arguments, text=None):
    text = text or SHIPPED[name]
    draft = Draft(parse_scheme(name, text), text)
    edit(draft, *arguments)
    return parse_scheme(name, draft.text), draft.text


def ends(scheme):
    return {end for step in scheme.tree for end in (step.yes, step.no)} & set(scheme.names)


@pytest.mark.parametrize("name", SHIPPED)
def test_any_label_can_be_renamed_split_or_removed_and_the_tree_reaches_the_rest(name):
    for label in parse_scheme(name, SHIPPED[name]).labels:
        renamed, text = edited(name, Draft.change, label.id, {"name": "New"}, {})
        assert renamed.find(label.name).id == renamed.find("New").id == label.id
        assert text.startswith(SHIPPED[name][:100])  # the comments stay
        split, _ = edited(name, Draft.split, label.id, ["One", "Two"])
        assert ends(split) == set(split.names) - {"Two"}
        removed, _ = edited(name, Draft.remove, label.id)
        assert label.id not in removed.by_id
        assert ends(removed) == set(removed.names)


def test_any_two_zones_can_be_merged():
    for old, heir in permutations(ZONES.labels, 2):
        merged, _ = edited("zones", Draft.remove, old.id, heir.id)
        assert merged.find(old.name).id == heir.id
        assert ends(merged) == set(merged.names)


def test_labels_written_as_an_inline_list_can_be_edited():
    text = 'unit = "sentence"\nlabels = [{name = "A"}, {name = "B"}]\n'
    added, text = edited("mine", Draft.add, {"name": "C"}, {}, text=text)
    renamed, text = edited("mine", Draft.change, "A", {"name": "Z"}, {}, text=text)
    removed, _ = edited("mine", Draft.remove, "B", text=text)
    assert (added.names, renamed.by_id["A"].name, removed.names) == (
        ("A", "B", "C"),
        "Z",
        ("Z", "C"),
    )


def test_the_guideline_follows_a_new_name_but_leaves_longer_words_alone():
    renamed, _ = edited("zones", Draft.change, "own", {"name": "OURS"}, {})
    text = "### OWN\n\nOWN, not KNOWN or own.\n"
    assert guideline_following(text, ZONES, renamed) == "### OURS\n\nOURS, not KNOWN or own.\n"


def test_a_description_replaces_the_outline_but_not_what_the_lead_wrote():
    first, _ = edited("zones", Draft.change, "own", {"description": "Our work."}, {})
    second, _ = edited("zones", Draft.change, "own", {"description": "Our own work."}, {})
    text = f"### OWN\n\n{UNDESCRIBED}\n\n> We ran.\n\n### AIM\n\n{UNDESCRIBED}\n"
    filled = guideline_following(text, ZONES, first)
    assert filled == text.replace(UNDESCRIBED, "Our work.", 1)
    assert guideline_following(filled, first, second) == filled.replace("Our", "Our own")
    assert guideline_following("### OWN\n\nMine.\n", first, second) == "### OWN\n\nMine.\n"


def test_an_example_stands_under_its_label_as_it_was_written():
    words = "1. *p* < .05 [3] <b>x</b>"
    text = with_example("### AIM\n\nAims.\n\n### OWN\n", ZONES, ZONES.find("AIM"), words, "# Why")
    before, _, _ = markdown_html(text).partition("OWN")
    assert "<p>1. *p* &lt; .05 [3] &lt;b&gt;x&lt;/b&gt;</p>" in before
    assert "<p># Why</p>" in before


def test_changes_to_a_guideline_are_words_under_their_heading_and_not_line_breaks():
    old = "# A\n\nSame\nwords.\n\n## B\n\nAlways ask first."
    [passage] = guideline_changes(old, "# A\n\nSame words.\n\n## B\n\nNever ask first.")
    assert passage.heading == "B"
    runs = [(mark, words.text) for mark, words in passage.runs]
    assert runs == [("removed", "Always "), ("added", "Never "), ("same", "ask first.")]
