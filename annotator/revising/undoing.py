"""Undoing a mend: what it replaced in a paper, and putting that back.

The sentences and citations come back as they were, under their old ids, and so with their labels.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import chain
from typing import Annotated

from pydantic import Field

from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.domain.revision import Revision, common_start, with_sentences

# A paper is a row of these. A section or a paragraph stands, without its content, where it begins.
Piece = Annotated[Sentence | Section | Paragraph, Field(union_mode="left_to_right")]
Stretch = tuple[tuple[Piece, ...], tuple[Piece, ...]]  # before and after a mend


@dataclass(frozen=True)
class Reversal:
    """A stretch of a paper, before and after a mend."""

    section: int | None  # the one that holds it, unless the mend was to the outline or the list
    was: tuple[Piece, ...]
    made: tuple[Piece, ...]
    successors: Mapping[str, tuple[str, ...]]  # of the units that the mend made
    more: tuple[Stretch, ...] = ()  # if it changed the paper in several places
    references: tuple[str, ...] = ()  # the ids of a list that it added

    @property
    def stretches(self) -> tuple[Stretch, ...]:
        return ((self.was, self.made), *self.more) if self.was or self.made else ()

    @property
    def all_that_was(self) -> list[Piece]:
        return [piece for was, _ in self.stretches for piece in was]

    @property
    def all_it_made(self) -> list[Piece]:
        return [piece for _, made in self.stretches for piece in made]


def reversal_of(old: Paper, revision: Revision) -> Reversal | None:
    """None unless the revision changed the sentences or citations of just one section."""
    sections = zip(with_sentences(old, {}).sections, revision.paper.sections, strict=True)
    changed = [(n, a, b) for n, (a, b) in enumerate(sections) if a.paragraphs != b.paragraphs]
    if len(changed) != 1:
        return None
    [(index, before, after)] = changed
    was, made = _differing(_pieces([before])[1:], _pieces([after])[1:])
    return Reversal(index, was, made, _successors(was, made, revision))


def reversal_across(old: Paper, revision: Revision) -> Reversal:
    """For a revision that may change headings, any number of places, and the reference list."""
    before, after = _pieces(old.sections), _pieces(revision.paper.sections)
    first, *more = list(_stretches(before, after)) or [((), ())]
    added = tuple(x.id for x in revision.paper.references if x.id not in old.references_by_id)
    return Reversal(None, *first, _successors(before, after, revision), tuple(more), added)


def _successors(
    was: Sequence[Piece], made: Sequence[Piece], revision: Revision
) -> dict[str, tuple[str, ...]]:
    return {
        key: tuple(each for each, new in revision.successors.items() if key in new)
        for key in sorted(_unit_ids(made) - _unit_ids(was))
    }


def _differing(before: Sequence[Piece], after: Sequence[Piece]) -> Stretch:
    """Both without their common ends. A gap keeps the sentences around it, to be found again."""
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    places = [n for n, each in enumerate(after) if isinstance(each, Sentence)]
    if not any(head <= n < len(after) - tail for n in places):
        head, tail = (
            max((n for n in places if n < head), default=0),
            max((len(after) - 1 - n for n in places if n >= head), default=0),
        )
    return tuple(before[head : len(before) - tail]), tuple(after[head : len(after) - tail])


def _stretches(before: list[Piece], after: list[Piece]) -> Iterator[Stretch]:
    """Each place where they differ, with as much around it as it needs to be found again."""
    opcodes = SequenceMatcher(None, before, after).get_opcodes()
    edges = [list(each[1:]) for each in opcodes if each[0] != "equal"]
    at = 0
    while at < len(edges):
        own = a, b, c, d = edges[at]
        whole = d - c == len(after)
        if whole or _unit_ids(after[c:d]) or (c < d and _place(after, after[c:d]) is not None):
            at += 1
        elif at + 1 < len(edges) and edges[at + 1][2] == d:
            _, own[1], _, own[3] = edges.pop(at + 1)
        elif at and edges[at - 1][3] == c:
            at -= 1
            own[0], _, own[2], _ = edges.pop(at)
        else:
            own[:] = a - (c > 0), b + (d < len(after)), c - (c > 0), d + (d < len(after))
    return ((tuple(before[a:b]), tuple(after[c:d])) for a, b, c, d in edges)


def undoable(paper: Paper, reversals: Mapping[int, Reversal]) -> set[int]:
    """The keys of those whose places stand as they left them. `reversals` has the newest first.

    Mends that share a sentence are undone newest first, or the later would lose its place.
    """
    pieces = _pieces(paper.sections)
    found, touched, renumbered = set(), set[str](), False
    later: list[Piece] = []  # what undoing the later mends would bring back
    for key, each in reversals.items():
        made = _unit_ids(each.all_it_made)
        is_free = touched.isdisjoint(made) and not (renumbered and _goes_by_number(each))
        if is_free and None not in _places(pieces, each):
            others = (x for x in pieces if isinstance(x, Sentence) and x.id not in made)
            if not each.references or _cited(chain(others, later)).isdisjoint(each.references):
                found.add(key)
        touched |= _unit_ids(each.all_that_was)
        later += each.all_that_was
        renumbered |= any(isinstance(x, Section) for x in each.all_that_was + each.all_it_made)
    return found


def undone(paper: Paper, reversal: Reversal) -> Paper:
    """For a reversal that is `undoable`."""
    pieces = _pieces(paper.sections)
    places = zip(_places(pieces, reversal), reversal.stretches, strict=True)
    for start, (was, made) in reversed(list(places)):
        assert start is not None
        pieces[start : start + len(made)] = was
    sections: list[tuple[Section, list[tuple[Paragraph, list[Sentence]]]]] = []
    for piece in pieces:
        if isinstance(piece, Section):
            sections.append((piece, []))
        elif isinstance(piece, Paragraph):
            sections[-1][1].append((piece, []))
        else:
            sections[-1][1][-1][1].append(piece)
    return replace(
        paper,
        sections=tuple(
            replace(each, paragraphs=tuple(replace(x, sentences=tuple(own)) for x, own in held))
            for each, held in sections
        ),
        references=tuple(x for x in paper.references if x.id not in reversal.references),
    )


def _goes_by_number(reversal: Reversal) -> bool:
    """A mend that took its section's only sentence left nothing else to find the place by."""
    return reversal.section is not None and not _unit_ids(reversal.made)


def _places(pieces: list[Piece], reversal: Reversal) -> list[int | None]:
    """Where each of its stretches starts, if it stands as the mend left it."""
    if reversal.section is None or not _goes_by_number(reversal):
        return [_place(pieces, made) for _, made in reversal.stretches]
    heads = [n for n, each in enumerate(pieces) if isinstance(each, Section)] + [len(pieces)]
    own = heads[reversal.section : reversal.section + 2]
    stands = len(own) == 2 and pieces[own[0] + 1 : own[1]] == list(reversal.made)
    return [own[0] + 1 if stands else None]


def _place(pieces: list[Piece], made: Sequence[Piece]) -> int | None:
    """None unless it occurs just once."""
    if not made:
        return None if pieces else 0
    starts = (n for n, each in enumerate(pieces) if each == made[0])
    found = [n for n in starts if pieces[n : n + len(made)] == list(made)]
    return found[0] if len(found) == 1 else None


def _pieces(sections: Sequence[Section]) -> list[Piece]:
    pieces: list[Piece] = []
    for section in sections:
        pieces.append(replace(section, paragraphs=()))
        for paragraph in section.paragraphs:
            pieces += [replace(paragraph, sentences=()), *paragraph.sentences]
    return pieces


def _unit_ids(pieces: Sequence[Piece]) -> set[str]:
    sentences = [each for each in pieces if isinstance(each, Sentence)]
    return {each.id for each in sentences} | {x.id for each in sentences for x in each.citations}


def _cited(pieces: Iterator[Piece]) -> set[str | None]:
    return {x.reference for each in pieces if isinstance(each, Sentence) for x in each.citations}
