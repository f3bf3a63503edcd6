"""Turning a reader's draft into a paper with numbered sentences, references and citations."""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import count

from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence
from annotator.domain.reference_list import doi_in
from annotator.domain.sentence_limits import LONGEST_SENTENCE, check_size
from annotator.importers.citations.composite import separate_works
from annotator.importers.citations.processor import as_citations, mark_citations
from annotator.importers.citations.references import parse_references
from annotator.importers.citations.self_citation import own_references
from annotator.importers.draft import Block, Draft, Heading
from annotator.importers.lexicon import Vocabulary
from annotator.importers.normalise import clean, normalise
from annotator.importers.notation import with_raised
from annotator.importers.notes.citing import with_note_citations
from annotator.importers.sentences import Splitter
from annotator.importers.spans import Span


def assemble(paper_id: str, draft: Draft) -> Paper:
    """Sentences are numbered s1, s2…, citations c1… and references r1…, in reading order."""
    draft = with_note_citations(draft)
    authors = tuple(filter(None, map(clean, draft.authors)))
    is_marked = any(isinstance(each, Block) and each.marks for each in draft.content)
    entries = draft.references if is_marked else tuple(separate_works(draft.references))
    references = parse_references(
        [replace(each, id=f"r{number}") for number, each in enumerate(entries, 1)]
    )
    ids = {old.id: new.id for old, new in zip(entries, references, strict=True)}
    parts = _parts(draft.content, ids)
    running = [
        (heading.kind, block)
        for heading, blocks in parts
        for block in blocks
        if block.kind == "text"
    ]
    vocabulary = Vocabulary(block.text for _, block in running)
    for _, block in running:
        _refuse_endless(block, vocabulary)
    own = own_references(authors, references)
    marked = mark_citations(
        running, references, vocabulary, trust_marks=draft.marks_citations, own=own
    )
    if draft.cites_in_notes:
        marked = [replace(x, marks=tuple(m for m in x.marks if m.kind == "formal")) for x in marked]
    paragraphs = _paragraphs(marked, Splitter(vocabulary), own)
    sections = tuple(
        Section(
            clean(heading.title),
            tuple(
                next(paragraphs) if block.kind == "text" else Paragraph((), block.kind, block.text)
                for block in blocks
            ),
            heading.level,
            heading.kind,
        )
        for heading, blocks in parts
        if blocks or clean(heading.title)
    )
    metadata = {key: clean(value) for key, value in draft.metadata.items() if clean(value)}
    if not doi_in(metadata.get("doi", "")):
        metadata.pop("doi", None)  # papers that both give "N/A" are not the same paper
    return Paper(
        paper_id,
        clean(draft.title),
        authors,
        draft.year,
        sections,
        references,
        metadata,
        vocabulary.language,
    )


def _parts(
    content: Iterable[Heading | Block], ids: dict[str, str]
) -> list[tuple[Heading, list[Block]]]:
    """Each heading with its normalised blocks. A mark's unknown reference becomes ""."""
    parts: list[tuple[Heading, list[Block]]] = [(Heading(""), [])]
    for item in content:
        if isinstance(item, Heading):
            parts.append((item, []))
            continue
        if item.kind != "text":
            item = with_raised(item)
        if item.kind == "text":
            marks = tuple(
                replace(mark, references=tuple(ids.get(each, "") for each in mark.references))
                for mark in item.marks
            )
            block = normalise(replace(item, marks=marks))
        elif item.kind in ("table", "example"):  # their lines mean something
            block = Block("\n".join(filter(None, map(clean, item.text.splitlines()))), item.kind)
        else:
            block = Block(clean(item.text), item.kind)
        if block.text:
            parts[-1][1].append(block)
    return parts


def _refuse_endless(block: Block, vocabulary: Vocabulary) -> None:
    """Finding the citations of a vast sentence takes minutes, so look for one beforehand."""
    window = 2 * LONGEST_SENTENCE
    for start, end in block.sentences or [(0, len(block.text))]:
        for at in range(start, end - window, window):
            text = block.text[at : at + window]
            if block.sentences or len(Splitter(vocabulary).split(Block(text))) == 1:
                check_size(text, subject="the sentence")


def _paragraphs(
    blocks: Iterable[Block], splitter: Splitter, own: Container[str]
) -> Iterator[Paragraph]:
    sentence_numbers, citation_ids = count(1), map("c{}".format, count(1))

    def sentences(block: Block, spans: Iterable[Span]) -> Iterator[Sentence]:
        waiting = deque(block.marks)
        for start, end in spans:
            citations: list[Citation] = []
            while waiting and waiting[0].start < end:
                if (mark := waiting.popleft()).end > start:
                    citations += as_citations(mark, (start, end), own, citation_ids)
            yield Sentence(f"s{next(sentence_numbers)}", block.text[start:end], tuple(citations))

    for block in blocks:
        divided = replace(block, sentences=tuple(block.sentences or splitter.split(block)))
        written = with_raised(divided)
        yield Paragraph(tuple(sentences(written, written.sentences)))
