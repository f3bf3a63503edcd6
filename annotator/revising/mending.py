"""Applying one edit to a paper.

A sentence whose text changes gives way to new ones. A citation keeps its id as long as its words
and its reference stay the same, wherever they then stand.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from annotator.domain import edits
from annotator.domain.errors import UserError
from annotator.domain.language import gap_between, language_name
from annotator.domain.paper import (
    Citation,
    Paper,
    Reference,
    Sentence,
    Unit,
    UnitKind,
    in_text_order,
)
from annotator.domain.revision import NewId, Revision, fresh_ids, with_sentences
from annotator.domain.sentence_limits import check_sentence, check_size

# Gives the ids of the references that share an author with these authors.
OwnReferences = Callable[[Sequence[str], Sequence[Reference]], Collection[str]]
ParseEntry = Callable[[Reference], Reference]


def find_unit(paper: Paper, key: str, kind: UnitKind | None = None) -> Unit:
    unit = paper.units_by_id.get(key)
    if unit is None or kind not in (None, "citation" if unit.citation else "sentence"):
        raise UserError(
            f"The paper has no {kind or 'unit'} “{key}” now. It may have been changed meanwhile: "
            "reload the page."
        )
    return unit


def split(paper: Paper, edit: edits.Split, new_id: NewId) -> Revision:
    old = find_unit(paper, edit.sentence, "sentence").sentence
    head, tail = old.text[: edit.at].rstrip(), old.text[edit.at :].lstrip()
    if not head or not tail or unicodedata.combining(old.text[edit.at]):
        raise UserError("Choose a place between two words of the sentence to split it.")
    cut = len(old.text) - len(tail)
    for each in old.citations:
        if each.start < cut and each.end > len(head):
            raise UserError(
                f"That place is inside the citation “{old.text[each.start : each.end]}”. "
                "Split before or after it, or have the citation removed first."
            )
    first = Sentence(new_id("s"), head, tuple(x for x in old.citations if x.start < cut))
    later = _shifted([x for x in old.citations if x.start >= cut], -cut)
    second = Sentence(new_id("s"), tail, later)
    return Revision(
        with_sentences(paper, {old.id: (first, second)}),
        f"Split {old.id}",
        {old.id: (first.id, second.id)},
        (old.text,),
        (head, tail),
    )


def join(paper: Paper, edit: edits.Join, new_id: NewId) -> Revision:
    """Across a paragraph break the two paragraphs become one, before any caption between them."""
    unit = find_unit(paper, edit.sentence, "sentence")
    following = paper.sentences[unit.position + 1 : unit.position + 2]
    if not following or following[0].section != unit.section:
        raise UserError("This is the last sentence of its section, so there is none to join it to.")
    first, second = unit.sentence, following[0].sentence
    head = first.text + gap_between(first.text, second.text)
    citations = first.citations + _shifted(second.citations, len(head))
    joined = Sentence(new_id("s"), head + second.text, citations)
    check_sentence(joined, "The joined sentence")
    rest: tuple[Sentence, ...] = ()
    if following[0].paragraph != unit.paragraph:
        rest = paper.paragraphs[following[0].paragraph].sentences[1:]
    changed = {each.id: () for each in (second, *rest)} | {first.id: (joined, *rest)}
    return Revision(
        with_sentences(paper, changed),
        f"Joined {first.id} and {second.id}",
        {first.id: (joined.id,), second.id: (joined.id,)},
        (first.text, second.text),
        (joined.text,),
    )


def correct(paper: Paper, edit: edits.Correct, new_id: NewId) -> Revision:
    old, text = find_unit(paper, edit.sentence, "sentence").sentence, edit.text
    if not text:
        raise UserError("A sentence needs some text. To take it out, use “Remove the sentence”.")
    if text == old.text:
        raise UserError("That is the text that the sentence already has.")
    place = _alignment(old.text, text)
    citations, successors = [], dict[str, tuple[str, ...]]()
    for each in old.citations:
        words, (start, end) = old.text[each.start : each.end], place(each.start, each.end)
        if (at := text.find(words, start, end)) >= 0 or (
            text.count(words) == old.text.count(words) == 1 and (at := text.find(words)) >= 0
        ):
            citations.append(replace(each, start=at, end=at + len(words)))
        elif SequenceMatcher(None, words, text[start:end]).ratio() >= 0.5:
            citations.append(replace(each, id=new_id("c"), start=start, end=end))
            successors[each.id] = (citations[-1].id,)
        else:
            successors[each.id] = ()
    new = Sentence(new_id("s"), text, in_text_order(citations))
    check_sentence(new)
    return Revision(
        with_sentences(paper, {old.id: (new,)}),
        f"Corrected {old.id}",
        successors | {old.id: (new.id,)},
        (old.text,),
        (text,),
    )


def _alignment(old: str, new: str) -> Callable[[int, int], tuple[int, int]]:
    """A function from a span of `old` to the words that stand for it in `new`."""
    ours, theirs = (re.findall(r"\w+|\W", text) for text in (old, new))
    here, there = ([0, *accumulate(map(len, words))] for words in (ours, theirs))
    # In a very long text the library's heuristic for frequent words keeps this from being slow.
    matcher = SequenceMatcher(None, ours, theirs, autojunk=len(theirs) > 1000)
    blocks = [(x, here[a], here[b], there[c], there[d]) for x, a, b, c, d in matcher.get_opcodes()]

    def place(start: int, end: int) -> tuple[int, int]:
        ends = [
            (c + max(start - a, 0), d - max(b - end, 0)) if tag == "equal" else (c, d)
            for tag, a, b, c, d in blocks
            if a < end and b > start
        ]
        start, words = ends[0][0], new[ends[0][0] : ends[-1][1]]
        return start + len(words) - len(words.lstrip()), start + len(words.rstrip())

    return place


def remove_sentence(paper: Paper, edit: edits.RemoveSentence) -> Revision:
    old = find_unit(paper, edit.sentence, "sentence").sentence
    gone = dict.fromkeys([old.id, *(each.id for each in old.citations)], ())
    return Revision(with_sentences(paper, {old.id: ()}), f"Removed {old.id}", gone, (old.text,))


def add_citation(
    paper: Paper, edit: edits.AddCitation, new_id: NewId, own: OwnReferences, parse: ParseEntry
) -> Revision:
    sentence = find_unit(paper, edit.sentence, "sentence").sentence
    blank = Citation(new_id("c"), *_span(sentence, edit.start, edit.end))
    paper, citation = _linked(paper, blank, edit, own, parse)
    _refuse_repeat(sentence.citations, citation)
    check_size(sentence.text, len(sentence.citations) + 1)
    return Revision(
        _with_citations(paper, sentence, [*sentence.citations, citation]),
        f"Added a citation to {sentence.id}",
        after=(_described(paper, sentence, citation),),
    )


def relink(
    paper: Paper, edit: edits.Relink, new_id: NewId, own: OwnReferences, parse: ParseEntry
) -> Revision:
    unit = find_unit(paper, edit.citation, "citation")
    old, sentence = unit.citation, unit.sentence
    assert old
    paper, new = _linked(paper, old, edit, own, parse)
    if edit.start is not None or edit.end is not None:
        start, end = _span(sentence, edit.start or 0, edit.end or 0)
        new = replace(new, start=start, end=end)
    if new == old:
        raise UserError("That is how the citation stands already.")
    if (new.reference, new.start, new.end) != (old.reference, old.start, old.end):
        new = replace(new, id=new_id("c"))
        if new.reference:
            _refuse_repeat([each for each in sentence.citations if each is not old], new)
    return Revision(
        _with_citations(paper, sentence, [new if x is old else x for x in sentence.citations]),
        f"{'Changed' if new.reference == old.reference else 'Relinked'} the citation {old.id}",
        {old.id: (new.id,)} if new.id != old.id else {},
        (_described(paper, sentence, old),),
        (_described(paper, sentence, new),),
    )


def remove_citation(paper: Paper, edit: edits.RemoveCitation) -> Revision:
    unit = find_unit(paper, edit.citation, "citation")
    assert unit.citation
    others = [each for each in unit.sentence.citations if each.id != unit.id]
    return Revision(
        _with_citations(paper, unit.sentence, others),
        f"Removed the citation {unit.id}",
        {unit.id: ()},
        (_described(paper, unit.sentence, unit.citation),),
    )


def _linked(
    paper: Paper, citation: Citation, link: edits.Link, own: OwnReferences, parse: ParseEntry
) -> tuple[Paper, Citation]:
    reference = link.reference or None
    if link.entry:
        reference = fresh_ids(paper.references_by_id)("r")
        entry = parse(Reference(reference, link.entry))
        paper = replace(paper, references=(*paper.references, entry))
    elif reference and reference not in paper.references_by_id:
        raise UserError(f"The paper has no reference “{reference}”. Choose one from its list.")
    is_self = citation.is_self if link.is_self is None else link.is_self
    if link.is_self is None and reference != citation.reference:
        is_self = reference in own(paper.authors, paper.references)
    kind = link.citation_kind or citation.kind
    return paper, replace(citation, reference=reference, kind=kind, is_self=is_self)


def _span(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    words = sentence.text[start:end]
    if not words.strip() or end > len(sentence.text):
        raise UserError("Select the citation's words in the sentence first.")
    start += len(words) - len(words.lstrip())
    return start, start + len(words.strip())


def _refuse_repeat(others: Sequence[Citation], new: Citation) -> None:
    for each in others:
        if each.start < new.end and new.start < each.end and each.reference == new.reference:
            raise UserError("Those words are already such a citation.")


def _described(paper: Paper, sentence: Sentence, citation: Citation) -> str:
    entry = paper.references_by_id.get(citation.reference or "")
    marks = ", a name" * (citation.kind == "name") + ", a self-citation" * citation.is_self
    words = sentence.text[citation.start : citation.end]
    return f"“{words}”{marks} → {entry.text if entry else 'no reference'}"


def _with_citations(paper: Paper, sentence: Sentence, citations: Sequence[Citation]) -> Paper:
    changed = replace(sentence, citations=in_text_order(citations))
    return with_sentences(paper, {sentence.id: (changed,)})


def _shifted(citations: Sequence[Citation], by: int) -> tuple[Citation, ...]:
    return tuple(replace(each, start=each.start + by, end=each.end + by) for each in citations)


def describe(paper: Paper, edit: edits.Describe, own: OwnReferences) -> Revision:
    """Self-citations follow the authors. Marks that the change does not bear on stay."""
    authors = tuple(filter(None, edit.authors))
    new = replace(paper, title=edit.title, authors=authors, year=edit.year)
    if new == paper:
        raise UserError("The title, authors and year are as they were.")
    was, now = (set(own(names, paper.references)) for names in (paper.authors, authors))
    changed = {
        sentence.id: (
            replace(
                sentence,
                citations=tuple(
                    replace(x, is_self=x.reference in now) if x.reference in was ^ now else x
                    for x in sentence.citations
                ),
            ),
        )
        for paragraph in paper.paragraphs
        for sentence in paragraph.sentences
    }
    return Revision(
        with_sentences(new, changed),
        "Edited the title, authors or year",
        before=(byline(paper),),
        after=(byline(new),),
    )


def set_language(paper: Paper, language: str) -> Revision:
    """The sentences and citations stay as they were found, and so do their labels."""
    was, now = language_name(paper.language), language_name(language)
    if language == paper.language:
        raise UserError(f"The paper is in {now} already.")
    summary = f"Changed the language from {was} to {now}"
    return Revision(replace(paper, stored_language=language), summary)


def byline(paper: Paper) -> str:
    return " · ".join(filter(None, (paper.title, ", ".join(paper.authors), str(paper.year or ""))))


def set_exclusion(paper: Paper, index: int, reason: str) -> Revision:
    """For a section and those under it. An empty reason brings them back, with their labels."""
    if index >= len(paper.sections):
        raise UserError("The paper has no such section. Reload the page.")
    head, sections = paper.sections[index], list(paper.sections)
    if bool(head.excluded) == bool(reason):
        raise UserError(f"That section is {'already' if reason else 'not'} excluded.")
    for number in range(index, len(sections)):
        each = sections[number]
        if number > index and (each.level <= head.level or each.kind != head.kind):
            break
        if each.excluded == head.excluded:  # one excluded for its own reason stays so
            sections[number] = replace(each, excluded=reason)
    name = f"the section “{head.title}”" if head.title else "a section with no heading"
    summary = f"Excluded {name}: {reason}" if reason else f"Included {name} again"
    return Revision(replace(paper, sections=tuple(sections)), summary)
