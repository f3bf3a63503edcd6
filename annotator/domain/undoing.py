"""Undoing a mend: what it replaced in a paper, and putting that back.

The sentences and citations come back as they were, under their old ids, and so with their labels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.domain.revision import Revision, with_sentences

# A section is a row of these. A paragraph stands, without its sentences, where it begins.
Piece = Annotated[Sentence | Paragraph, Field(union_mode="left_to_right")]


@dataclass(frozen=True)
class Reversal:
    """A stretch of one section, before and after a mend."""

    section: int
    was: tuple[Piece, ...]
    made: tuple[Piece, ...]
    successors: Mapping[str, tuple[str, ...]]  # of the units that the mend made


def reversal_of(old: Paper, revision: Revision) -> Reversal | None:
    """None unless the revision changed the sentences or citations of just one section."""
    sections = zip(with_sentences(old, {}).sections, revision.paper.sections, strict=True)
    changed = [(n, a, b) for n, (a, b) in enumerate(sections) if a.paragraphs != b.paragraphs]
    if len(changed) != 1:
        return None
    [(index, before, after)] = changed
    was, made = _differing(_pieces(before), _pieces(after))
    successors = {
        key: tuple(each for each, new in revision.successors.items() if key in new)
        for key in sorted(_unit_ids(made) - _unit_ids(was))
    }
    return Reversal(index, was, made, successors)


def _differing(
    before: Sequence[Piece], after: Sequence[Piece]
) -> tuple[tuple[Piece, ...], tuple[Piece, ...]]:
    """Both without their common ends. A gap keeps the sentences around it, to be found again."""
    head = _common(before, after)
    tail = _common(before[head:][::-1], after[head:][::-1])
    places = [n for n, each in enumerate(after) if isinstance(each, Sentence)]
    if not any(head <= n < len(after) - tail for n in places):
        head, tail = (
            max((n for n in places if n < head), default=0),
            max((len(after) - 1 - n for n in places if n >= head), default=0),
        )
    return tuple(before[head : len(before) - tail]), tuple(after[head : len(after) - tail])


def _common(one: Sequence[Piece], other: Sequence[Piece]) -> int:
    unlike = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def undoable(paper: Paper, reversals: Mapping[int, Reversal]) -> set[int]:
    """The keys of those whose place stands as they left it. `reversals` has the newest first.

    Mends that share a sentence are undone newest first, or the later would lose its place.
    """
    found, touched = set(), set[str]()
    for key, each in reversals.items():
        is_free = touched.isdisjoint(_unit_ids(each.made))
        if is_free and _place(_pieces(paper.sections[each.section]), each.made) is not None:
            found.add(key)
        touched |= _unit_ids(each.was)
    return found


def undone(paper: Paper, reversal: Reversal) -> Paper:
    """For a reversal that is `undoable`."""
    sections = list(paper.sections)
    pieces = _pieces(sections[reversal.section])
    start = _place(pieces, reversal.made)
    assert start is not None
    pieces[start : start + len(reversal.made)] = reversal.was
    paragraphs: list[tuple[Paragraph, list[Sentence]]] = []
    for piece in pieces:
        if isinstance(piece, Paragraph):
            paragraphs.append((piece, []))
        else:
            paragraphs[-1][1].append(piece)
    filled = tuple(replace(each, sentences=tuple(own)) for each, own in paragraphs)
    sections[reversal.section] = replace(sections[reversal.section], paragraphs=filled)
    return replace(paper, sections=tuple(sections))


def _place(pieces: list[Piece], made: Sequence[Piece]) -> int | None:
    if not _unit_ids(made):  # the mend took the section's only sentence
        return 0 if pieces == list(made) else None
    return next((n for n in range(len(pieces)) if pieces[n : n + len(made)] == list(made)), None)


def _pieces(section: Section) -> list[Piece]:
    pieces: list[Piece] = []
    for paragraph in section.paragraphs:
        pieces += [replace(paragraph, sentences=()), *paragraph.sentences]
    return pieces


def _unit_ids(pieces: Sequence[Piece]) -> set[str]:
    sentences = [each for each in pieces if isinstance(each, Sentence)]
    return {each.id for each in sentences} | {x.id for each in sentences for x in each.citations}
