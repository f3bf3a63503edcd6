"""Cutting a sentence where its citations begin and end, to mark them on a page."""

from itertools import pairwise

from annotator.domain.paper import Citation, Sentence


def citation_runs(sentence: Sentence) -> list[tuple[str, list[Citation]]]:
    """All of its text in order, each piece with the citations that cover it."""
    cuts = {0, len(sentence.text), *(at for x in sentence.citations for at in (x.start, x.end))}
    return [
        (sentence.text[start:end], [x for x in sentence.citations if x.start <= start < x.end])
        for start, end in pairwise(sorted(cuts))
    ]
