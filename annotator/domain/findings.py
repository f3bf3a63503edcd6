"""What looks wrong in a paper as it was read."""

from collections.abc import Mapping

from annotator.domain.paper import Paper

LONG_SENTENCE = 100  # words
_ROWS = ("table", "label-studio", "doccano", "potato")

# For one, and for several.
_WORDING = {
    "no_references": ("no reference list",) * 2,
    "no_citations": ("no citations",) * 2,
    "no_title": ("no title",) * 2,
    "unresolved": ("1 unresolved citation", "{:,} unresolved citations"),
    "uncited": ("1 reference never cited", "{:,} references never cited"),
    "long": ("1 very long sentence", "{:,} very long sentences"),
}


def findings(paper: Paper, form: str) -> dict[str, list[str]]:
    """For each kind that occurs, the ids of its units or references; none if it is about all.

    `form` is the paper's format. Rows of a table are not expected to make a whole paper.
    """
    cited = {
        citation.reference
        for paragraph in paper.paragraphs
        for sentence in paragraph.sentences
        for citation in sentence.citations
    }
    lacks = {
        "no_references": not paper.references,
        "no_citations": not paper.citations,
        "no_title": not paper.title,
    }
    # With no list at all, or no citation at all, the particulars would only repeat that.
    particular = {
        "unresolved": [
            unit.id
            for unit in paper.citations
            if paper.references and unit.citation and unit.citation.reference is None
        ],
        "uncited": [each.id for each in paper.references if cited and each.id not in cited],
        "long": [unit.id for unit in paper.sentences if len(unit.text.split()) > LONG_SENTENCE],
    }
    general: dict[str, list[str]] = {
        kind: [] for kind, found in lacks.items() if found and form not in _ROWS
    }
    return general | {kind: ids for kind, ids in particular.items() if ids}


def finding_counts(paper: Paper, form: str) -> dict[str, int]:
    return {kind: len(ids) for kind, ids in findings(paper, form).items()}


def in_words(counts: Mapping[str, int]) -> list[str]:
    return [_WORDING[kind][count != 1].format(count) for kind, count in counts.items()]
