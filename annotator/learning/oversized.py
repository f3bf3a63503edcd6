"""Leaving out the sentences that are past the limits. A project may hold some from before those."""

from dataclasses import replace

from annotator.domain.paper import Paper, Paragraph
from annotator.domain.sentence_limits import is_oversized
from annotator.domain.snapshot import LabelledPaper


def without_oversized(paper: Paper) -> Paper:
    """The other sentences and citations keep their ids."""
    if not any(is_oversized(unit.sentence) for unit in paper.sentences):
        return paper
    sections = (
        replace(each, paragraphs=tuple(map(_paragraph, each.paragraphs))) for each in paper.sections
    )
    return replace(paper, sections=tuple(sections))


def learnable(labelled: LabelledPaper) -> LabelledPaper:
    """Without oversized sentences, and without the labels on them and on their citations."""
    paper = without_oversized(labelled.paper)
    if paper is labelled.paper:
        return labelled
    return replace(labelled, paper=paper).only(paper.units_by_id)


def _paragraph(paragraph: Paragraph) -> Paragraph:
    sentences = tuple(each for each in paragraph.sentences if not is_oversized(each))
    return replace(paragraph, sentences=sentences)
