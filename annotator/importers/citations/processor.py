"""Finding all the citations of a paper, in the style that the paper as a whole uses."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from annotator.domain.paper import Citation, Reference, SectionKind
from annotator.importers.citations import numbered
from annotator.importers.citations.author_year import Dated, find_dated
from annotator.importers.citations.composite import with_works, works_by_letter
from annotator.importers.citations.index import AuthorIndex
from annotator.importers.citations.marks import marked_numbering, tidy
from annotator.importers.citations.mentions import MentionFinder, without_subjects
from annotator.importers.citations.names import narrowed
from annotator.importers.citations.repeats import with_repeats
from annotator.importers.draft import Block, Mark
from annotator.importers.lexicon import Vocabulary
from annotator.importers.spans import Cover, Span


def mark_citations(
    running: Sequence[tuple[SectionKind, Block]],
    references: Sequence[Reference],
    vocabulary: Vocabulary,
    *,
    trust_marks: bool,
    own: Container[str] = (),
) -> list[Block]:
    """The blocks with their final marks, in order. An unresolved reference is "".

    `own` holds the references that share an author with the paper.
    With `trust_marks`, no formal citation is added to those that the file marks.
    """
    blocks = [replace(block, text=narrowed(block.text)) for _, block in running]
    index = AuthorIndex(references)
    dated = [find_dated(block.text, index, vocabulary) for block in blocks]
    blocks = _without_stray_numbers(blocks)
    numbers = marked_numbering(blocks, references)
    marks = [tidy(block, found, numbers) for block, found in zip(blocks, dated, strict=True)]
    if not trust_marks:
        unmarked = _find_formal(blocks, references, dated, numbers)
        marks = [_add(given, found) for given, found in zip(marks, unmarked, strict=True)]
        marks = list(with_repeats(blocks, marks))

    mentions = MentionFinder(references, own, index, vocabulary)
    names_marked = any(mark.exact and mark.kind == "name" for each in marks for mark in each)
    named: list[list[Mark]] = []
    for (section, _), block, kept, found in zip(running, blocks, marks, dated, strict=True):
        kept[:] = [
            mentions.link(block.text, mark) if mark.kind == "name" and not mark.references else mark
            for mark in kept
        ]
        # Names in acknowledgements and contribution statements are people, not works.
        if section == "back" or names_marked:
            named.append([])
        else:
            taken = Cover([(mark.start, mark.end) for mark in kept] + [each.span for each in found])
            named.append(list(mentions.find(block.text, taken, {mark.start for mark in kept})))
    named = without_subjects([block.text for block in blocks], named, references)
    return [
        replace(
            block, text=written.text, marks=tuple(sorted(kept + names, key=lambda mark: mark.start))
        )
        for (_, written), block, kept, names in zip(running, blocks, marks, named, strict=True)
    ]


def as_citations(
    mark: Mark, sentence: Span, own: Container[str], ids: Iterator[str]
) -> Iterator[Citation]:
    """One for each of a final mark's references, on as much of it as lies in the sentence."""
    start, end = sentence
    for reference in mark.references or ("",):
        yield Citation(
            next(ids),
            max(mark.start, start) - start,
            min(mark.end, end) - start,
            reference or None,
            mark.kind,
            reference in own if mark.is_self is None else mark.is_self,
        )


def _without_stray_numbers(blocks: list[Block]) -> list[Block]:
    """In a paper that cites by name, a number that a program marked is a footnote's sign."""

    def is_number(block: Block, mark: Mark) -> bool:
        return mark.guessed and not any(map(str.isalpha, block.text[mark.start : mark.end]))

    kinds = [is_number(block, mark) for block in blocks for mark in block.marks]
    if not 0 < 3 * sum(kinds) < len(kinds):
        return blocks
    return [
        replace(
            block,
            marks=tuple(mark for mark in block.marks if not is_number(block, mark)),
            raised=block.raised
            + tuple((m.start, m.end) for m in block.marks if is_number(block, m)),
        )
        for block in blocks
    ]


def _find_formal(
    blocks: Sequence[Block],
    references: Sequence[Reference],
    dated: Sequence[Sequence[Dated]],
    numbers: Mapping[int, str],
) -> list[list[Mark]]:
    by_name = [
        [Mark(*each.span, (each.reference,)) for each in found if each.sure] for found in dated
    ]
    works = works_by_letter(references)
    by_number = [
        [with_works(block.text, mark, works) for mark in marks]
        for block, marks in zip(blocks, _find_by_number(blocks, references, numbers), strict=True)
    ]
    by_label = max(numbered.find_keyed(blocks, references), by_number, key=_reach)
    labelled = any(each.label for each in references)
    # A numbered list is there to be cited by number. With any other, numbers are likely footnotes.
    if _reach(by_label) * (3 if labelled else 1 / 3) <= _reach(by_name):
        return by_name
    linked = [[mark for mark in marks if any(mark.references)] for marks in by_name]
    return list(map(_add_apart, by_label, linked))


def _find_by_number(
    blocks: Sequence[Block], references: Sequence[Reference], numbers: Mapping[int, str]
) -> list[list[Mark]]:
    """A paper keeps to one way of setting its numbers: the one that cites most of its list."""
    labelled = bool(numbered.numbering(references))
    # Round brackets and glued digits have many other uses, so they must account for more.
    shares = {numbered.square: 0.0, numbered.raised: 0.1, numbered.round_brackets: 0.3}
    shares[numbered.glued] = 0.3
    entries = len(numbers) if labelled else len(references)  # several works may share a number
    best: list[list[Mark]] = [[] for _ in blocks]
    for style, share in shares.items():
        found = numbered.find_numbered(blocks, numbers, style)
        needed = (share if labelled else min(3 * share, 0.5)) * entries
        if _reach(found) >= needed and _reach(found) > _reach(best):
            best = found
        if not references or _reach(best) > 0.7 * entries:
            break
    overrun = any("" in mark.references for marks in best for mark in marks)
    if overrun and not labelled and not any(block.marks for block in blocks):
        # The numbers run past a list that prints none, so its order cannot be relied on.
        return [[replace(m, references=("",) * len(m.references)) for m in each] for each in best]
    if not _reach(best):
        return best
    return list(map(_add, best, numbered.find_numbered(blocks, numbers, numbered.spelled)))


def _reach(found: Iterable[Iterable[Mark]]) -> float:
    """How many references are cited. Unresolved citations count for a little."""
    cited = [reference for marks in found for mark in marks for reference in mark.references]
    return len(set(cited) - {""}) + cited.count("") / 10


def _add(kept: list[Mark], more: Iterable[Mark], margin: int = 0) -> list[Mark]:
    cover = Cover((mark.start - margin, mark.end) for mark in kept)
    return kept + [mark for mark in more if not cover.overlaps(mark.start, mark.end)]


def _add_apart(kept: list[Mark], more: Iterable[Mark]) -> list[Mark]:
    """Like `_add`, but "Lee (1999) [3]" stays one citation."""
    return _add(kept, more, margin=4)
