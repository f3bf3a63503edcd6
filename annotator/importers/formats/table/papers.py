"""Making a paper and its labels from one document's gathered rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, groupby

from annotator.domain.document import ImportedLabel
from annotator.domain.evidence import Evidence, text_from
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.importers.citations.processor import mark_citations
from annotator.importers.citations.references import year_in
from annotator.importers.draft import Block
from annotator.importers.formats.table.gathering import Gathering, TableSentence, TableUnit
from annotator.importers.lexicon import Vocabulary


def make_paper(
    paper_id: str, gathered: Gathering, facts: Mapping[str, str]
) -> tuple[Paper, tuple[ImportedLabel, ...]]:
    """`facts` are the columns that describe the paper as a whole."""
    sentences = list(gathered.sentences.values())
    for sentence in sentences:
        sentence.citations.sort(key=lambda each: each.span)
    citations = [each for sentence in sentences for each in sentence.citations]
    ids: dict[TableUnit, str] = {}
    for letter, units in (("s", sentences), ("c", citations)):
        ids.update(zip(units, _local_ids(letter, [each.item for each in units]), strict=True))
    names = list(gathered.references)
    references = dict(zip(names, _local_ids("r", names), strict=True))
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
                _paragraphs(list(run), ids, references),
                kind="abstract" if title.lower() == "abstract" else "body",
            )
            for title, run in groupby(sentences, lambda each: each.section)
        ),
        references=tuple(Reference(references[name], gathered.references[name]) for name in names),
        metadata=metadata,
    )
    by_item = {each.item: ids[each] for each in sentences if each.item}
    labels = []
    for each in gathered.labels.values():
        evidence, elsewhere = each.label.evidence, False
        if evidence:
            own = ids[each.sentence]
            named = by_item.get(evidence.sentence or "")
            # A citation's row need not name its sentence, which may be the one that is meant.
            unnamed = own if not evidence.sentence or not each.sentence.item else None
            evidence, elsewhere = _placed(evidence, paper, named or unnamed), not (named or unnamed)
        labels.append(
            replace(
                each.label, unit=ids[each.unit], evidence=evidence, evidence_elsewhere=elsewhere
            )
        )
    return paper, tuple(labels)


def with_citations(paper: Paper) -> Paper:
    """The paper with the citations found in its sentences. With no list, none is resolved."""
    running = [(paper.sections[each.section].kind, Block(each.text)) for each in paper.sentences]
    vocabulary = Vocabulary(each.text for each in paper.sentences)
    blocks = iter(mark_citations(running, (), vocabulary, trust_marks=False))
    numbers = count(1)

    def cited(paragraph: Paragraph) -> Paragraph:
        sentences = []
        for sentence in paragraph.sentences:
            spans = [(x.start, x.end) for x in next(blocks).marks for _ in x.references or [""]]
            citations = tuple(Citation(f"c{next(numbers)}", *span) for span in spans)
            sentences.append(replace(sentence, citations=citations))
        return replace(paragraph, sentences=tuple(sentences))

    sections = (replace(x, paragraphs=tuple(map(cited, x.paragraphs))) for x in paper.sections)
    return replace(paper, sections=tuple(sections))


def _local_ids(letter: str, items: Sequence[str]) -> list[str]:
    """Keep ids that have our form, such as s12, and number the rest around them."""
    tails = [item.rpartition("/")[2] for item in items]
    free = {tail for tail in tails if re.fullmatch(rf"{letter}[1-9]\d{{0,8}}", tail, re.ASCII)}
    taken = frozenset(free)
    fresh = (name for number in count(1) if (name := f"{letter}{number}") not in taken)
    ids = []
    for tail in tails:
        ids.append(tail if tail in free else next(fresh))
        free.discard(tail)
    return ids


def _paragraphs(
    sentences: Sequence[TableSentence], ids: Mapping[TableUnit, str], references: Mapping[str, str]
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
        return Sentence(ids[sentence], sentence.text, tuple(citations))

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


def _placed(evidence: Evidence, paper: Paper, sentence: str | None) -> Evidence:
    """Evidence keeps its position only if the words are really there."""
    if sentence is None or evidence.start is None:
        return Evidence(evidence.text)
    if not text_from(paper, sentence).startswith(evidence.text, evidence.start):
        return Evidence(evidence.text)
    return Evidence(evidence.text, sentence, evidence.start, evidence.start + len(evidence.text))
