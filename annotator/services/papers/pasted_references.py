"""The mend that gives a paper the reference list that its reading missed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from annotator.domain import edits
from annotator.domain.errors import UserError
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Sentence, in_text_order
from annotator.domain.revision import NewId, Revision, fresh_ids, with_sentences
from annotator.domain.sentence_limits import check_sentence
from annotator.domain.wording import counted
from annotator.importers.citations.composite import separate_works
from annotator.importers.citations.names import fold
from annotator.importers.citations.reference_list import split_references
from annotator.importers.citations.references import parse_references
from annotator.importers.citations.stored import citations_in
from annotator.importers.headings import heading_kind

_RUN = 10  # letters that are compared at a time, so that a hyphen or a slip spoils few
_TELLING = 20  # letters; fewer, as in "Nature.", may stand anywhere
_WIDEST_GAP = 3  # lines of other text within a list, such as running heads

Line = Sentence | Paragraph  # a sentence, or a paragraph that is only shown


def add_references(paper: Paper, edit: edits.AddReferences, new_id: NewId) -> Revision:
    """A citation that had no reference keeps its id and its labels when it gets one."""
    pasted = _pasted(edit.text)
    known = {fold(each.text): each for each in paper.references}
    new_reference = fresh_ids(paper.references_by_id)
    listed = [known.get(fold(x.text)) or replace(x, id=new_reference("r")) for x in pasted]
    added = [each for each in listed if each.id not in paper.references_by_id]
    lines = _lines_of_list(paper, fold(edit.text)) if edit.remove_text else []
    if not added and not lines:
        raise UserError("The paper has all of these references already.")
    had_list, paper = bool(paper.references), _without(paper, lines)
    # A number means the pasted entry, and its place in a list that prints none.
    labels = {each.label for each in listed if each.label}
    others = [x for x in paper.references if x not in listed and x.label not in labels]
    found = citations_in(paper, listed + others if len(listed) >= len(others) else others + listed)
    wanted = {each.id for each in added} | (set() if had_list else {None})
    changed, linked = {}, 0
    for old in (sentence for each in paper.paragraphs for sentence in each.sentences):
        citations = _merged(
            old.citations, [x for x in found[old.id] if x.reference in wanted], new_id
        )
        if citations != old.citations:
            changed[old.id] = (replace(old, citations=citations),)
            check_sentence(changed[old.id][0])
            linked += sum(bool(each.reference) for each in {*citations} - {*old.citations})
    removed = [each for each in lines if isinstance(each, Sentence)]
    summary = f"Added {counted(len(added), 'reference')} and linked {counted(linked, 'citation')}"
    if removed:
        summary += f", and removed the list's {counted(len(removed), 'sentence')}"
    return Revision(
        replace(with_sentences(paper, changed), references=(*paper.references, *added)),
        summary,
        {key: () for each in removed for key in (each.id, *(x.id for x in each.citations))},
        tuple(each.text for each in lines),
        tuple(each.text for each in added),
    )


def _pasted(text: str) -> tuple[Reference, ...]:
    lines = text.strip("\r\n").splitlines()
    entries = split_references(lines[bool(lines) and heading_kind(lines[0]) == "references" :])
    if not entries:
        raise UserError("Paste the reference list first.")
    if max(len(each.text) for each in entries) > edits.LONGEST_TEXT:
        raise UserError("The entries could not be told apart. Put an empty line between them.")
    return parse_references(list(separate_works(entries)))


def _merged(
    old: Sequence[Citation], found: Sequence[Citation], new_id: NewId
) -> tuple[Citation, ...]:
    """What is linked stays as it is. The unresolved take the references found on their words."""
    citations = list(old)
    for new in found:
        there = [n for n, x in enumerate(old) if x.start < new.end and new.start < x.end]
        free = next((n for n in there if citations[n].reference is None), None)
        if free is not None and new.reference:
            citations[free] = replace(old[free], reference=new.reference, is_self=new.is_self)
        elif free is None and all(old[n].reference is None for n in there):
            citations.append(replace(new, id=new_id("c")))
    return in_text_order(citations)


def _lines_of_list(paper: Paper, pasted: str) -> list[Line]:
    """Where the list was read as text. A lone line is a sentence that quotes a title."""
    runs = {pasted[at : at + _RUN] for at in range(len(pasted))}
    lines: list[Line] = [
        line for each in paper.paragraphs for line in (each.sentences or (each,)) if line.text
    ]

    def is_listed(line: Line) -> bool:
        letters = fold(line.text)
        if len(letters) < _TELLING:
            return letters in pasted or heading_kind(line.text) == "references"
        own = [letters[at : at + _RUN] for at in range(len(letters) - _RUN + 1)]
        return sum(each in runs for each in own) > 0.6 * len(own)

    found: list[Line] = []
    for stretch in _stretches([at for at, line in enumerate(lines) if is_listed(line)]):
        sizes = [size for at in stretch if (size := len(fold(lines[at].text))) >= _TELLING]
        if len(sizes) > 2 or 2 * sum(sizes) > len(pasted):
            found += (lines[at] for at in stretch)
    return found


def _stretches(places: Sequence[int]) -> Iterator[list[int]]:
    stretch: list[int] = []
    for at in places:
        if stretch and at - stretch[-1] > _WIDEST_GAP + 1:
            yield stretch
            stretch = []
        stretch.append(at)
    yield stretch


def _without(paper: Paper, lines: Collection[Line]) -> Paper:
    """The list's heading goes too, if nothing is left under it."""
    gone = set(map(id, lines))
    sections = (
        replace(each, paragraphs=tuple(x for x in each.paragraphs if id(x) not in gone))
        for each in paper.sections
    )
    sentences = {each.id: () for each in lines if isinstance(each, Sentence)}
    paper = with_sentences(replace(paper, sections=tuple(sections)), sentences)
    kept = (x for x in paper.sections if x.paragraphs or heading_kind(x.title) != "references")
    return replace(paper, sections=tuple(kept)) if lines else paper
