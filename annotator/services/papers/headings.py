"""Mends to a paper's outline: headings are made or added, become text, or change their level."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotator.domain import edits
from annotator.domain.errors import UserError
from annotator.domain.paper import Paper, Paragraph, Section, Sentence, Unit
from annotator.domain.revision import NewId, Revision, with_sentences
from annotator.domain.sentence_limits import check_sentence
from annotator.importers.citations.names import CAPITAL
from annotator.importers.citations.stored import citations_in
from annotator.importers.headings import heading_level, part_named, section_kind
from annotator.importers.lexicon import words_of
from annotator.revising.mending import find_unit

_LONGEST_HEADING = 300
_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?(?= )")
_STOP = re.compile(rf"(?<!\S)(\S+?)[.?!][”’»\")⁰¹²³⁴-⁹]* (?=[“‘„«\"]?{CAPITAL})|[。？！](?=\w)")


def make_heading(paper: Paper, edit: edits.MakeHeading, new_id: NewId) -> Revision:
    if edit.sentence is None:
        index, at = _aside(paper, edit.paragraph)
        paragraphs = paper.sections[index].paragraphs
        words = edits.one_line(paragraphs[at].text)
        paper = _divided(paper, index, paragraphs[:at], words, paragraphs[at + 1 :], edit.level)
        return Revision(paper, _made(paper, index + 1), before=(words,), after=(words,))
    unit = find_unit(paper, edit.sentence, "sentence")
    old = unit.sentence
    start, end = edit.start, len(old.text) if edit.end is None else edit.end
    words = old.text[start:end].strip()
    if not words or end > len(old.text) or _cuts(old, start) or _cuts(old, end):
        raise UserError("Select the heading's words in the sentence, and no part of a citation.")
    end += len(re.split(r"[^.:—– ]", old.text[end:], maxsplit=1)[0])
    head, tail = _part(old, 0, start, new_id), _part(old, end, len(old.text), new_id)
    paper = _divided_at(paper, unit, head, words, tail, edit.level)
    kept = {citation.id for each in head + tail for citation in each.citations}
    return Revision(
        paper,
        _made(paper, unit.section + 1),
        {old.id: tuple(each.id for each in head + tail)}
        | {each.id: () for each in old.citations if each.id not in kept},
        (old.text,),
        (*(each.text for each in head), words, *(each.text for each in tail)),
    )


def start_section(paper: Paper, edit: edits.StartSection) -> Revision:
    """At the top level, so that it ends an introduction even from one of its subsections."""
    unit = find_unit(paper, edit.sentence, "sentence")
    old = paper.sections[unit.section]
    if not 0 < len(edit.title) <= _LONGEST_HEADING:
        raise UserError(f"Give the section a heading of at most {_LONGEST_HEADING} characters.")
    if old.title and old.paragraphs[0].sentences[:1] == (unit.sentence,):
        raise UserError(f"The section “{old.title}” starts here already.")
    level = min(each.level for each in paper.sections if each.kind == old.kind)
    paper = _divided_at(paper, unit, (), edit.title, (unit.sentence,), level)
    title, text = paper.sections[unit.section + 1].title, unit.sentence.text
    return Revision(paper, f"Started the section “{title}”", {}, (text,), (title, text))


def _divided_at(
    paper: Paper,
    unit: Unit,
    head: tuple[Sentence, ...],
    words: str,
    tail: tuple[Sentence, ...],
    level: int | None,
) -> Paper:
    """With `head`, a new heading and `tail` in the place of a sentence."""
    paragraphs = paper.sections[unit.section].paragraphs
    at = next(n for n, each in enumerate(paragraphs) if unit.sentence in each.sentences)
    sentences = paragraphs[at].sentences
    place = sentences.index(unit.sentence)
    before = (*paragraphs[:at], Paragraph((*sentences[:place], *head)))
    after = (Paragraph((*tail, *sentences[place + 1 :])), *paragraphs[at + 1 :])
    return with_sentences(_divided(paper, unit.section, before, words, after, level), {})


def _made(paper: Paper, index: int) -> str:
    return f"Made “{paper.sections[index].title}” a heading of level {paper.sections[index].level}"


def _cuts(sentence: Sentence, at: int) -> bool:
    accent = any(map(unicodedata.combining, sentence.text[at : at + 1]))
    return accent or any(each.start < at < each.end for each in sentence.citations)


def _part(sentence: Sentence, start: int, end: int, new_id: NewId) -> tuple[Sentence, ...]:
    """Those words as a new sentence, if there are any. They must not start with a space."""
    citations = tuple(
        replace(each, start=each.start - start, end=each.end - start)
        for each in sentence.citations
        if start <= each.start < end
    )
    text = sentence.text[start:end].rstrip()
    return (Sentence(new_id("s"), text, citations),) if text else ()


def _divided(
    paper: Paper,
    index: int,
    before: tuple[Paragraph, ...],
    words: str,
    after: tuple[Paragraph, ...],
    level: int | None,
) -> Paper:
    """With a section cut in two by a new heading."""
    old, title = paper.sections[index], words.rstrip(".:—– ")
    if not 0 < len(title) <= _LONGEST_HEADING:
        raise UserError(
            f"A heading has words, and at most {_LONGEST_HEADING} characters. To take only the "
            "first words of a line, select them in its sentence."
        )
    if level is None:
        number = _NUMBER.match(title)
        # Straight under a heading it is a subheading, or the one above would head nothing.
        is_under = bool(old.title) and not any(each.sentences or each.text for each in before)
        usual = min(old.level + is_under, edits.DEEPEST_LEVEL)
        level = heading_level(number[0]) if number else 1 if part_named(title) else usual
    sections = list(paper.sections)
    new = Section(title, after, level, old.kind)
    sections[index : index + 1] = replace(old, paragraphs=before), new
    return replace(paper, sections=_with_kind(sections, index + 1))


def _with_kind(sections: Sequence[Section], index: int) -> tuple[Section, ...]:
    """That section, and those under it, are what its heading says or what they stand in."""
    own = sections[index]
    above = [each for each in sections[:index] if each.level < own.level and each.title]
    kind = section_kind(own.title)
    if kind == "body" and above:
        kind = above[-1].kind
    elif kind == "body" and own.kind == "back" and part_named(own.title) != "usual":
        kind = "body" if any(each.kind == "body" for each in sections[index:]) else "back"
    result = list(sections)
    for at, each in enumerate(sections[index:], index):
        if at > index and (each.level <= own.level or each.kind != own.kind):
            break
        result[at] = replace(each, kind=kind)
    return tuple(result)


def set_level(paper: Paper, edit: edits.SetLevel) -> Revision:
    old, sections = _headed(paper, edit.section), list(paper.sections)
    if old.level == edit.level:
        raise UserError("That is the level that the heading has already.")
    sections[edit.section] = replace(old, level=edit.level)
    summary = f"Moved the heading “{old.title}” from level {old.level} to {edit.level}"
    return Revision(replace(paper, sections=_with_kind(sections, edit.section)), summary)


def make_text(paper: Paper, edit: edits.MakeText, new_id: NewId) -> Revision:
    """Its sentences are new, and their citations are found."""
    sections = list(paper.sections)
    if edit.section is None:
        index, at = _aside(paper, edit.paragraph)
        paragraphs = list(sections[index].paragraphs)
        words, what = edits.one_line(paragraphs[at].text), f"the {paragraphs[at].kind}"
        new = tuple(Sentence(new_id("s"), each) for each in _sentences(words, paper.language))
        paragraphs[at] = Paragraph(new)
        sections[index] = replace(sections[index], paragraphs=tuple(paragraphs))
    else:
        index, old = edit.section, _headed(paper, edit.section)
        words, what = old.title, f"the heading “{old.title}”"
        new = (Sentence(new_id("s"), words),)
        body = (Paragraph(new), *old.paragraphs)
        above = sections[index - 1] if index else None
        # The paper's body must not become part of its abstract, or of what is excluded.
        if above is None or above.excluded or (above.kind == "abstract" != old.kind):
            sections[index] = replace(old, title="", paragraphs=body)
        else:
            sections[index - 1 : index + 1] = [replace(above, paragraphs=above.paragraphs + body)]
    paper = replace(paper, sections=tuple(sections))
    for each in new:
        check_sentence(each)
    found, changed = citations_in(paper, paper.references), {}
    for each in new:
        cited = replace(each, citations=tuple(replace(x, id=new_id("c")) for x in found[each.id]))
        check_sentence(cited)
        changed[each.id] = (cited,)
    after = tuple(each.text for each in new)
    return Revision(
        with_sentences(paper, changed), f"Made {what} ordinary text", {}, (words,), after
    )


def _sentences(text: str, language: str) -> Iterator[str]:
    """Only the sure boundaries: the full splitter needs NLTK, which no page may load."""
    words, start = words_of(language), 0
    for stop in _STOP.finditer(text):
        word, so_far = (stop[1] or "。。").lstrip("([").lower(), text[start : stop.end()]
        shortened = word in words.abbreviations or word in words.inner_abbreviations
        is_number = word.isdecimal() and (words.ordinal_stops or len(so_far.split()) < 3)
        is_open = so_far.count("(") > so_far.count(")")
        if len(word) > 1 and not (shortened or is_number or is_open or "." in word):
            yield so_far.strip()
            start = stop.end()
    yield text[start:]


def _headed(paper: Paper, index: int) -> Section:
    if index >= len(paper.sections) or not paper.sections[index].title:
        raise UserError("The paper has no such heading. Reload the page.")
    return _included(paper.sections[index])


def _aside(paper: Paper, number: int | None) -> tuple[int, int]:
    """The section of the paper's paragraph with this number, and its place there."""
    first = 0
    for index, section in enumerate(paper.sections):
        if number is not None and 0 <= (at := number - first) < len(section.paragraphs):
            if _included(section).paragraphs[at].kind not in ("text", "context"):
                return index, at
            break
        first += len(section.paragraphs)
    raise UserError("The paper has no such caption, example or note. Reload the page.")


def _included(section: Section) -> Section:
    if section.excluded:
        raise UserError("That section is excluded. Include it again first.")
    return section
