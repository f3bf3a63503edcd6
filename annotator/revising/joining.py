"""Joining exports of one paper into one. Their ids say which units are the same.

Each table has only the sentences and citations that were labelled, so any two may overlap in any
way, or not at all.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from annotator.domain.document import Document
from annotator.domain.paper import (
    Citation,
    Paper,
    Paragraph,
    Place,
    Reference,
    Section,
    Sentence,
    id_number,
    in_text_order,
)
from annotator.domain.places import is_excerpt, paragraph_numbers, places
from annotator.domain.revision import Revision, whole, with_sentences
from annotator.domain.stand_ins import is_stand_in
from annotator.domain.wording import counted, listed

_Unit = TypeVar("_Unit", Sentence, Citation)
_SHORTEST_PIECE = 20  # characters; a shorter sentence may stand inside another by chance


def can_join(stored: Paper, document: Document, retired: Collection[str] = ()) -> bool:
    """Whether `stored` is an excerpt, and the document an export of the same state of its paper.

    `retired` holds the ids of the stored paper's units that have been mended away.
    """
    if not document.exported or not is_excerpt(stored):
        return False
    stored, incoming = whole(stored), document.paper
    is_shared = any(unit.id in stored.units_by_id for unit in incoming.sentences)
    if not is_shared and stored.title != incoming.title:
        return False
    return next(contradictions(stored, document, retired), None) is None


def contradictions(
    stored: Paper, document: Document, retired: Collection[str] = ()
) -> Iterator[str]:
    """The ids of the document's sentences that an export of the stored paper could not have."""
    incoming = document.paper
    for unit in incoming.sentences + (incoming.citations if document.citations_given else ()):
        twin = stored.units_by_id.get(unit.id)
        if unit.citation and unit.citation.reference:
            ours = incoming.references_by_id[unit.citation.reference]
            theirs = stored.references_by_id.get(ours.id, ours)
            if len({ours.text, theirs.text} - {ours.id}) > 1:
                yield unit.sentence.id
        is_same = twin is None or (twin.sentence.id, twin.text) == (unit.sentence.id, unit.text)
        if not is_same and unit.sentence.id not in retired:
            yield unit.sentence.id
    yield from _misplaced(stored, incoming, retired)


def _misplaced(stored: Paper, incoming: Paper, retired: Collection[str]) -> Iterator[str]:
    """A mend between two exports gives new ids to old words, which must not come in twice."""
    new = [x for x in incoming.sentences if x.id not in stored.units_by_id and x.id not in retired]
    others = [unit for unit in stored.sentences if unit.id not in incoming.units_by_id]
    if not new or not others:
        return
    ours, theirs = _known_places(incoming), _known_places(stored)
    if not is_excerpt(incoming) or any(ours[x][0] != theirs[x][0] for x in ours.keys() & theirs):
        yield new[0].id
    neighbours = {
        paragraph: list(run) for paragraph, run in groupby(others, lambda x: theirs[x.id][0])
    }
    for unit in new:
        paragraph, position = ours[unit.id]
        for other in neighbours.get(paragraph, ()):
            if position is not None and theirs[other.id][1] is not None:
                clash = position == theirs[other.id][1]
            else:
                shorter, longer = sorted((unit.text, other.text), key=len)
                clash = _SHORTEST_PIECE <= len(shorter) < len(longer) and shorter in longer
            if clash:
                yield unit.id


def _known_places(paper: Paper) -> dict[str, Place]:
    """In an excerpt, a sentence's number counts only if an export gave it."""
    found: dict[str, Place] = dict(places(paper))
    if is_excerpt(paper):
        for unit in paper.sentences:
            found[unit.id] = unit.sentence.place or (found[unit.id][0], None)
    return found


def join(
    stored: Paper, document: Document, retired: Collection[str] = (), *, in_use: bool = False
) -> Revision:
    """The stored paper with all that the document adds, for which `can_join` must hold.

    Stand-in citations go once the paper has any of its own. If they are `in_use`, only those go
    whose words one of its own takes.
    """
    incoming, old = document.paper, whole(stored)
    gone = {key: () for key in retired if key not in old.units_by_id}
    if _gives_the_outline(stored, document) and not gone.keys() & places(incoming).keys():
        outline = incoming
    else:
        outline = _interleaved(stored, with_sentences(incoming, gone))
    given = {unit.id for unit in incoming.citations if document.citations_given}
    given |= {unit.id for unit in old.citations if not is_stand_in(unit.id)}
    keep_stand_ins = in_use or not (given or document.citations_given)
    changed, successors = {}, dict[str, tuple[str, ...]]()
    for unit in whole(outline).sentences:
        first, second = (_citations_of(each, unit.id) for each in (old, incoming))
        known = {each.id for each in first}
        second = [
            each
            for each in second
            if each.id in known or not (each.id in gone or each.id in old.units_by_id)
        ]
        both = _woven(first, second, lambda a, b: id_number(a.id) < id_number(b.id))
        own = [each for each in both if not is_stand_in(each.id)]
        kept = []
        for each in in_text_order(both):
            heirs = tuple(x.id for x in own if x.start < each.end and each.start < x.end)
            if each.id in given or (keep_stand_ins and not heirs):
                kept.append(each)
            elif each.id in known:
                successors[each.id] = heirs
        changed[unit.id] = (replace(unit.sentence, citations=tuple(kept)),)
    paper = Paper(
        stored.id,
        stored.title or incoming.title,
        stored.authors or incoming.authors,
        stored.year or incoming.year,
        with_sentences(outline, changed).sections,
        _references(stored, incoming),
        {**incoming.metadata, **stored.metadata},
        stored_language=stored.stored_language,
    )
    return Revision(paper, _summary(old, whole(paper), len(successors)), successors)


def _gives_the_outline(stored: Paper, document: Document) -> bool:
    """A file with all the stored sentences knows their order best, and SciXML has captions too."""
    incoming = document.paper
    is_bare = all(each.kind == "text" for each in stored.paragraphs)
    return (
        not any(each.excluded for each in stored.sections)
        and all(unit.id in incoming.units_by_id for unit in stored.sentences)
        and is_bare
        and (document.format == "scixml" or len(incoming.sentences) > len(stored.sentences))
    )


def _citations_of(paper: Paper, sentence: str) -> Sequence[Citation]:
    unit = paper.units_by_id.get(sentence)
    return unit.sentence.citations if unit else ()


def _interleaved(stored: Paper, incoming: Paper) -> Paper:
    """The stored paper, with the other's sentences put in where their places say."""
    entries = _entries(stored)
    running = {number: at for at, (number, _, x) in enumerate(entries) if x and x.sentences}
    known = places(stored).keys()
    added = []
    for number, section, paragraph in _entries(incoming):
        if paragraph is None or all(each.id in known for each in paragraph.sentences):
            continue
        _, home, old = entries[running[number]] if number in running else (number, section, None)
        ours = old.sentences if old else ()
        here = {each.id for each in ours}
        theirs = [each for each in paragraph.sentences if each.id in here or each.id not in known]
        entry = (number, home, Paragraph(tuple(_woven(ours, theirs, _stands_before))))
        if old:
            entries[running[number]] = entry
        else:
            added.append(entry)
    # A stored heading opens a section. One that is new to the paper, or to that stretch of it,
    # does too; under the same heading as its neighbour, it is the same section.
    own = {id(each) for each in stored.sections}
    sections: list[tuple[Section, list[Paragraph]]] = []
    for _, section, paragraph in sorted(entries + added, key=lambda entry: entry[0]):
        last = sections[-1][0] if sections else None
        is_another = last is not section and id(last) in own and id(section) in own
        if last is None or last.title != section.title or is_another:
            sections.append((section, []))
        elif id(section) in own:
            sections[-1] = (section, sections[-1][1])
        sections[-1][1].extend([paragraph] if paragraph else [])
    return replace(stored, sections=tuple(replace(x, paragraphs=tuple(y)) for x, y in sections))


def _entries(paper: Paper) -> list[tuple[int, Section, Paragraph | None]]:
    """Each paragraph with its number and section. None stands for a heading with no paragraph."""
    numbers, last = iter(paragraph_numbers(paper)), -1
    entries: list[tuple[int, Section, Paragraph | None]] = []
    for section in paper.sections:
        for paragraph in section.paragraphs or (None,):
            last = next(numbers) if paragraph else last
            entries.append((last, section, paragraph))
    return entries


def _stands_before(one: Sentence, other: Sentence) -> bool:
    """Ids rise through a paper until it is mended, so they tell where a file has no numbers."""
    first, second = (each.place[1] if each.place else None for each in (one, other))
    if first is None or second is None:
        return id_number(one.id) < id_number(other.id)
    return first < second


def _woven(
    first: Sequence[_Unit], second: Sequence[_Unit], before: Callable[[_Unit, _Unit], bool]
) -> list[_Unit]:
    """`first` with what only `second` has. Both keep their order, and `before` settles the rest."""
    woven, after = list(first), 0
    shared = {each.id for each in first} & {each.id for each in second}
    for unit in second:
        if unit.id in shared:
            after = [each.id for each in woven].index(unit.id) + 1
            continue
        for at, each in enumerate(woven[after:], after + 1):
            if each.id in shared:
                break
            if before(each, unit):
                after = at
        woven.insert(after, unit)
        after += 1
    return woven


def _references(stored: Paper, incoming: Paper) -> tuple[Reference, ...]:
    """SciXML has an entry's authors and year, a table its text, and a rebuilt one only its id."""
    found = dict(stored.references_by_id)
    for each in incoming.references:
        if (old := found.get(each.id)) is None or (
            old == Reference(old.id, old.text) and old.text in (old.id, each.text)
        ):
            found[each.id] = each
    return tuple(sorted(found.values(), key=lambda each: id_number(each.id)))


def _summary(old: Paper, new: Paper, replaced: int) -> str:
    added: Mapping[str, int] = {
        "sentence": len(new.sentences) - len(old.sentences),
        "citation": len(new.citations) - len(old.citations) + replaced,
    }
    what = listed([counted(number, noun) for noun, number in added.items() if number])
    summary = f"Added {what or 'details'} from another export"
    if replaced:
        summary += f", in place of {counted(replaced, 'citation')} found in the text"
    return summary
