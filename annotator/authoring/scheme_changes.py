"""Saying how two versions of a scheme, or of a guideline, differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from annotator.domain.markdown_blocks import Block, Word, markdown_blocks
from annotator.domain.scheme import Category, Scheme

Mark = Literal["same", "removed", "added"]

_MOST_WORDS = 2000  # in a passage that is compared word by word, which takes quadratic time


@dataclass(frozen=True)
class GuidelineChange:
    """A changed stretch of a guideline, under the heading that it stands under."""

    heading: str
    runs: list[tuple[Mark, Word]]  # each a stretch of words in one style


def scheme_changes(old: Scheme, new: Scheme, replacements: Mapping[str, str | None]) -> list[str]:
    """Sentences for annotators. `replacements` says by id what became of labels already given."""
    said = []
    if old.multiple != new.multiple:
        how_many = "can now have several labels" if new.multiple else "now has only one label"
        said.append(f"A {new.unit} {how_many}.")
    for label in old.labels:
        if label.id not in new.by_id:
            said.append(f"{label.name} was removed.{_fate(label, new, replacements)}")
            continue
        said += _label_changes(label, new.by_id[label.id])
        if new.multiple and label.exclusive != new.by_id[label.id].exclusive:
            rule = "can now go with other labels" if label.exclusive else "now stands alone"
            said.append(f"{new.by_id[label.id].name} {rule}.")
        if label.id in replacements:
            said.append(f"{label.name} was split.{_fate(label, new, replacements)}")
    for label in new.labels:
        if label.id not in old.by_id:
            said.append(f"{label.name} is new. {label.description}".strip())
    if [x for x in old.by_id if x in new.by_id] != [x for x in new.by_id if x in old.by_id]:
        said.append("The labels are in a new order.")
    if _questions(old) != _questions(new):
        said.append("The decision tree has changed.")
    if not said and old != new:
        said.append("Details have changed, such as colours, cue phrases or groupings.")
    return said


def _questions(scheme: Scheme) -> list[tuple[str, ...]]:
    """With where they lead, whatever the labels and the questions are called."""
    ends = {label.name: f"label {label.id}" for label in scheme.labels}
    ends |= {step.id: step.question for step in scheme.tree}
    return [(step.question, ends[step.yes], ends[step.no]) for step in scheme.tree]


def _fate(label: Category, new: Scheme, replacements: Mapping[str, str | None]) -> str:
    if label.id not in replacements:
        return ""
    if heir := new.by_id.get(replacements[label.id] or ""):
        return f" What was labelled {label.name} is now {heir.name}."
    if replacements[label.id]:
        return ""
    if new.multiple:
        return (
            f" What was labelled {label.name} keeps its other labels. Where you must choose again,"
            " the paper is open again, and N leads you there."
        )
    return f" What was labelled {label.name} needs a new label, and its papers are open again."


def _label_changes(old: Category, new: Category) -> Iterator[str]:
    if old.name != new.name:
        yield f"{old.name} is now called {new.name}."
    if old.title != new.title and new.title:
        yield f"{new.name} now stands for “{new.title}”."
    if old.description != new.description:
        yield f"{new.name} has a new description: {new.description}"
    if old.key != new.key:
        yield f"{new.name} now has the key {new.key}." if new.key else f"{new.name} now has no key."
    if old.evidence != new.evidence:
        yield f"Evidence for {new.name} is now {new.evidence}."
    for example in new.examples:
        if example not in old.examples:
            yield f"{new.name} has a new example: {example}"


def guideline_changes(old: str, new: str) -> list[GuidelineChange]:
    """Changed paragraphs as they are read, word by word. A change of layout or type is none."""
    before, after = markdown_blocks(old), markdown_blocks(new)
    texts = ([each.text for each in side] for side in (before, after))
    return [
        GuidelineChange(_heading(after[:j1]), _runs(_words(before[i1:i2]), _words(after[j1:j2])))
        for what, i1, i2, j1, j2 in _differences(*texts)
        if what != "equal"
    ]


def _differences(before: list[str], after: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    old, new = ([" ".join(each.split()) for each in side] for side in (before, after))
    return SequenceMatcher(None, old, new).get_opcodes()


def _heading(above: Sequence[Block]) -> str:
    return next((each.text for each in reversed(above) if each.is_heading), "")


def _words(blocks: Sequence[Block]) -> list[Word]:
    """With an empty line between blocks."""
    return [word for each in blocks for word in (Word("\n\n"), *each.words)][1:]


def _runs(before: list[Word], after: list[Word]) -> list[tuple[Mark, Word]]:
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(before), 0, len(after))]
    if len(before) + len(after) <= _MOST_WORDS:
        steps = _differences([each.text for each in before], [each.text for each in after])
    parts: list[tuple[Mark, list[Word]]] = []
    for what, i1, i2, j1, j2 in steps:
        if what == "equal":
            parts.append(("same", after[j1:j2]))
        else:
            parts += [("removed", before[i1:i2]), ("added", after[j1:j2])]
    return [
        (mark, Word("".join(each.text for each in alike), style))
        for mark, words in parts
        for style, alike in groupby(words, key=lambda each: each.style)
    ]
