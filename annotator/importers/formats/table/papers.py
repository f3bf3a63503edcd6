"""Making a paper and its labels from one document's gathered rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, groupby

from annotator.domain.document import Document, ImportedLabel
from annotator.domain.evidence import Evidence, placed
from annotator.domain.paper import (
    Citation,
    Paper,
    Paragraph,
    Reference,
    Section,
    Sentence,
    id_number,
    split_unit_id,
)
from annotator.domain.stand_ins import stand_in_numbers
from annotator.importers.citations.processor import mark_citations
from annotator.importers.citations.references import year_in
from annotator.importers.draft import Block
from annotator.importers.formats.table.gathering import (
    Gathering,
    TableLabel,
    TableSentence,
    TableUnit,
)
from annotator.importers.grid import as_whole_number
from annotator.importers.lexicon import Vocabulary


def make_document(
    paper_id: str, gathered: Gathering, facts: Mapping[str, str], format_name: str, ours: bool
) -> Document:
    """`facts` describe the paper as a whole. `ours` says that the table has an export's columns."""
    sentences = list(gathered.sentences.values())
    exported = ours and _is_as_exported(sentences)
    if exported:  # the rows may have been sorted since, or two exports put end to end
        for sentence in sentences:
            sentence.paragraph = str(as_whole_number(sentence.paragraph))
            if sentence.position is not None:  # its context would part it from its paragraph
                sentence.before = sentence.after = ""
        sentences.sort(key=lambda each: (int(each.paragraph), each.position or 0))
    for sentence in sentences:
        sentence.citations.sort(key=lambda each: each.span)
    citations = [each for sentence in sentences for each in sentence.citations]
    ids: dict[TableUnit, str] = {}
    for letter, units in (("s", sentences), ("c", citations)):
        ids.update(zip(units, _local_ids(letter, [each.item for each in units]), strict=True))
    names = list(gathered.references)
    references = dict(zip(names, _local_ids("r", names), strict=True))
    if exported:
        names.sort(key=lambda name: id_number(references[name]))
    metadata = dict(facts)
    year = year_in(metadata.pop("year", ""))
    paper = Paper(
        paper_id,
        title=metadata.pop("title", ""),
        authors=tuple(filter(None, map(str.strip, metadata.pop("authors", "").split(";")))),
        year=year,
        sections=tuple(
            Section(
                title,
                _paragraphs(list(run), ids, references, exported),
                kind="abstract" if title.lower() == "abstract" else "body",
            )
            for title, run in groupby(sentences, lambda each: each.section)
        ),
        references=tuple(Reference(references[name], gathered.references[name]) for name in names),
        metadata=metadata,
    )
    by_item = {each.item: ids[each] for each in sentences if each.item}

    def moved(each: TableLabel) -> ImportedLabel:
        """Onto the paper's own ids."""
        own, elsewhere = ids[each.sentence], []

        def place(passage: Evidence) -> Evidence:
            named = by_item.get(passage.sentence or "")
            # A citation's row need not name its sentence, which may be the one that is meant.
            unnamed = own if not passage.sentence or not each.sentence.item else None
            found = placed(passage, paper, named or unnamed)
            elsewhere.append(not (named or unnamed))
            if exported and passage.sentence and not found.sentence:
                # It may stand in, or run on into, a sentence that another export has brought.
                return replace(passage, sentence=split_unit_id(passage.sentence)[1])
            return found

        evidence = each.label.evidence and each.label.evidence.moved(place)
        return replace(
            each.label, unit=ids[each.unit], evidence=evidence, evidence_elsewhere=any(elsewhere)
        )

    labels = map(moved, gathered.labels)
    rows = {ids[each]: each.row for each in sentences}
    return Document(paper, format_name, tuple(labels), exported=exported, rows=rows)


def _is_as_exported(sentences: Sequence[TableSentence]) -> bool:
    """Whether every unit has an id of our form, and the paragraphs are numbered throughout."""
    items = [("s", each.item) for each in sentences]
    items += [("c", each.item) for sentence in sentences for each in sentence.citations]
    paragraphs = {(as_whole_number(each.paragraph), each.section) for each in sentences}
    return (
        all(_is_our_id(letter, split_unit_id(item)[1]) for letter, item in items)
        and len({split_unit_id(item)[1] for _, item in items}) == len(items)
        and None not in dict(paragraphs)
        and len(dict(paragraphs)) == len(paragraphs)
    )


def with_citations(document: Document) -> Document:
    """With the citations found in its sentences. With no list, none is resolved."""
    paper = document.paper
    running = [(paper.sections[each.section].kind, Block(each.text)) for each in paper.sentences]
    vocabulary = Vocabulary(each.text for each in paper.sentences)
    blocks = iter(mark_citations(running, (), vocabulary, trust_marks=False))
    numbers = count(1)

    def cited(paragraph: Paragraph) -> Paragraph:
        sentences = []
        for sentence in paragraph.sentences:
            spans = [(x.start, x.end) for x in next(blocks).marks for _ in x.references or [""]]
            own = stand_in_numbers(sentence.id) if document.exported else numbers
            citations = tuple(Citation(f"c{next(own)}", *span) for span in spans)
            sentences.append(replace(sentence, citations=citations))
        return replace(paragraph, sentences=tuple(sentences))

    sections = (replace(x, paragraphs=tuple(map(cited, x.paragraphs))) for x in paper.sections)
    return replace(document, paper=replace(paper, sections=tuple(sections)))


def _is_our_id(letter: str, key: str) -> bool:
    return bool(re.fullmatch(rf"{letter}[1-9][0-9]{{0,8}}", key))


def _local_ids(letter: str, items: Sequence[str]) -> list[str]:
    """Keep ids that have our form, such as s12, and number the rest around them."""
    tails = [item.rpartition("/")[2] for item in items]
    free = {tail for tail in tails if _is_our_id(letter, tail)}
    taken = frozenset(free)
    fresh = (name for number in count(1) if (name := f"{letter}{number}") not in taken)
    ids = []
    for tail in tails:
        ids.append(tail if tail in free else next(fresh))
        free.discard(tail)
    return ids


def _paragraphs(
    sentences: Sequence[TableSentence],
    ids: Mapping[TableUnit, str],
    references: Mapping[str, str],
    exported: bool,
) -> tuple[Paragraph, ...]:
    def made(sentence: TableSentence) -> Sentence:
        citations = (
            Citation(
                ids[each],
                *each.span,
                references.get(each.reference),
                "name" if each.is_name else "formal",
                each.is_self,
            )
            for each in sentence.citations
        )
        place = (int(sentence.paragraph), sentence.position) if exported else None
        return Sentence(ids[sentence], sentence.text, tuple(citations), place)

    def paragraph_of(sentence: TableSentence) -> object:
        alone = sentence.before or sentence.after or not sentence.paragraph
        return sentence if alone else sentence.paragraph

    paragraphs = []
    for _, run in groupby(sentences, paragraph_of):
        first, *rest = run
        if first.before:
            paragraphs.append(Paragraph(kind="context", text=first.before))
        paragraphs.append(Paragraph(tuple(map(made, [first, *rest]))))
        if first.after:
            paragraphs.append(Paragraph(kind="context", text=first.after))
    return tuple(paragraphs)
