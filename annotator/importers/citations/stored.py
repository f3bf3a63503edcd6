"""Finding citations in a paper that is stored already, after its list or its text has grown."""

from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, chain, repeat

from annotator.domain.paper import Citation, Paper, Reference, Sentence
from annotator.importers.citations.numbered import RAISED_CHARACTERS
from annotator.importers.citations.processor import as_citations, mark_citations
from annotator.importers.citations.self_citation import own_references
from annotator.importers.draft import Block
from annotator.importers.lexicon import Vocabulary

_ON_THE_LINE = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789–,")


def citations_in(paper: Paper, references: Sequence[Reference]) -> dict[str, list[Citation]]:
    """By sentence, what a reading of the whole paper with this list finds. They have no ids."""
    running = [
        (section.kind, paragraph.sentences)
        for section in paper.sections
        for paragraph in section.paragraphs
        if paragraph.sentences
    ]
    # Where raised numbers cite a list that has none, they are the marks of notes.
    in_notes = not any(each.label for each in references) and any(
        unit.citation and unit.citation.reference and RAISED_CHARACTERS.fullmatch(unit.text)
        for unit in paper.citations
    )
    blocks = [(kind, _block(sentences, in_notes)) for kind, sentences in running]
    vocabulary = Vocabulary((block.text for _, block in blocks), paper.language)
    own = own_references(paper.authors, references)
    marked = mark_citations(blocks, references, vocabulary, trust_marks=False, own=own)
    return {
        key: found
        for (_, sentences), block in zip(running, marked, strict=True)
        for key, found in _by_sentence(sentences, block, own)
    }


def _block(sentences: Sequence[Sentence], in_notes: bool) -> Block:
    text = " ".join(each.text for each in sentences)
    if in_notes:
        return Block(RAISED_CHARACTERS.sub(lambda mark: "*" * len(mark[0]), text))
    raised = tuple(each.span() for each in RAISED_CHARACTERS.finditer(text))
    return Block(text.translate(_ON_THE_LINE), raised=raised)


def _by_sentence(
    sentences: Sequence[Sentence], block: Block, own: Container[str]
) -> Iterator[tuple[str, list[Citation]]]:
    """A citation that a wrong boundary has cut keeps its last part."""
    starts = accumulate((len(each.text) + 1 for each in sentences), initial=0)
    for sentence, start in zip(sentences, starts, strict=False):
        end = start + len(sentence.text)
        marks = (mark for mark in block.marks if start < mark.end <= end)
        found = (as_citations(mark, (start, end), own, repeat("")) for mark in marks)
        yield sentence.id, list(chain.from_iterable(found))
