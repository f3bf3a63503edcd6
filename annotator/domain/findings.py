"""What looks wrong in a paper as it was read, and which of that is worth a look."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from annotator.domain.paper import Paper

LONG_SENTENCE = 100  # words
# Among a stored paper's counts of findings: the kinds and warnings that the lead found harmless.
ACCEPTED = "accepted"
_ROWS = ("table", "label-studio", "doccano", "potato")
_MOST_UNHEADED = 200  # sentences; a letter to a journal has fewer, and often no heading

_EDIT = "Use “Edit title and authors”."
_LINK = "On the paper's page, click a citation and choose its reference."
_COMPARE = "Compare the headings with the original."


class Sizes(NamedTuple):
    sentences: int
    citations: int
    references: int


class _Kind(NamedTuple):
    """A kind with a `whole` counts if it is most of that, or `fewest` and over `share` of it."""

    one: str
    several: str = ""
    advice: str = ""
    whole: str = ""
    fewest: int = 0
    share: float = 0


_KINDS = {
    "no_references": _Kind("no reference list"),
    "no_citations": _Kind("no citations"),
    "no_title": _Kind("no title"),
    "odd_title": _Kind("the title looks cut off or mistaken", advice=_EDIT),
    "no_authors": _Kind("no authors", advice=_EDIT),
    "odd_authors": _Kind("an author looks like part of a title", advice=_EDIT),
    "no_headings": _Kind("no headings", advice=_COMPARE),
    "skipped_heading": _Kind("the headings skip a number", advice=_COMPARE),
    "odd_heading": _Kind("a heading looks garbled, repeated or like a sentence", advice=_COMPARE),
    "unresolved": _Kind(
        "1 citation with no reference",
        "{:,} citations with no reference",
        _LINK,
        "citations",
        3,
        0.05,
    ),
    "uncited": _Kind(
        "1 reference never cited", "{:,} references never cited", "", "references", 5, 0.25
    ),
    "long": _Kind("1 very long sentence", "{:,} very long sentences", "", "sentences", 3, 0.02),
}

_ODD_TITLE = re.compile(
    r"^[a-z]+ [a-z]|(?i:(?:[,:;–-]| (?:the|of|and|for|with|from|by|via))$"
    r"|https?:|www\.|\bdoi\b|\bissn\b|\bvol\. ?\d|©|\w@\w)"
)
_NUMBER = re.compile(r"(?:§ ?)?(\d{1,2}(?:\.\d{1,2})*)\.? |([IVX]{1,5})\. ")
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV".split()  # noqa: SIM905
_LETTER_SPACED = re.compile(r"\b[B-HJ-Z] (?:[A-Z]{1,2} ){0,2}[B-HJ-Z] [A-Z]{1,2} ")
_WORD = re.compile(r"[^\W\d_]+")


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
        **(_misread_layout(paper) if form == "pdf" else {}),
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


def _misread_layout(paper: Paper) -> dict[str, bool]:
    """Other formats state their title, authors and headings. A PDF's are told from their type."""
    headings = [each.title for each in paper.sections if each.title and each.kind == "body"]
    judged = [each.title for each in paper.sections if each.kind == "body" and not each.excluded]
    numbered = [title.casefold().replace(".", "") for title in judged if _NUMBER.match(title)]
    words = {word for unit in paper.sentences for word in unit.text.split()}
    return {
        "odd_title": bool(_ODD_TITLE.search(paper.title)) or len(paper.title.split()) > 45,
        "no_authors": not paper.authors,
        "odd_authors": any(is_common_phrase(name, words) for name in paper.authors),
        "no_headings": not headings and len(paper.sentences) > _MOST_UNHEADED,
        "skipped_heading": _skips_a_number(each.title for each in paper.sections),
        "odd_heading": len(set(numbered)) < len(numbered)
        or any(_LETTER_SPACED.search(x) or len(x.split()) > 30 for x in judged),
    }


def is_common_phrase(name: str, words: set[str]) -> bool:
    """Whether a paper with these words uses all those of a name in small letters."""
    parts = _WORD.findall(name.lower())
    return len(parts) > 1 and all(len(part) > 2 and part in words for part in parts)


def _skips_a_number(headings: Iterable[str]) -> bool:
    """As from 3 to 5, from 2.1 to 2.3, or from I to III."""
    numbers: set[tuple[int, ...]] = set()
    for number in filter(None, map(_NUMBER.match, headings)):
        if number[1]:
            numbers.add(tuple(map(int, number[1].split("."))))
        elif number[2] in _ROMAN:
            numbers.add((_ROMAN.index(number[2]) + 1,))
    return any(
        (*parent, last - 1) not in numbers
        and ((*parent, last - 2) in numbers or (last == 2 and (*parent, 3) in numbers))
        for *parent, last in numbers
        if last > 1
    )


def finding_counts(paper: Paper, form: str) -> dict[str, int]:
    return {kind: len(ids) for kind, ids in findings(paper, form).items()}


def in_words(counts: Mapping[str, int]) -> list[str]:
    return [
        (_KINDS[kind].several if count > 1 else _KINDS[kind].one).format(count)
        for kind, count in counts.items()
    ]


def worth_a_look(counts: Mapping[str, int], sizes: Sizes) -> list[str]:
    """What is no trifle, in sentences. It takes only counts, which every stored paper has."""
    serious = {kind: n for kind, n in counts.items() if _is_serious(_KINDS[kind], n, sizes)}
    return [
        f"{words[0].upper()}{words[1:]}. {_KINDS[kind].advice}".strip()
        for kind, words in zip(serious, in_words(serious), strict=True)
    ]


def open_concerns(warnings: Sequence[str], stored: Mapping[str, Any], sizes: Sizes) -> list[str]:
    """A stored paper's warnings and serious findings, but for those that the lead accepted."""
    accepted = {ACCEPTED, *stored.get(ACCEPTED, ())}
    counts = {kind: n for kind, n in stored.items() if kind not in accepted}
    return [each for each in warnings if each not in accepted] + worth_a_look(counts, sizes)


def with_all_accepted(
    warnings: Sequence[str], stored: Mapping[str, Any], sizes: Sizes
) -> dict[str, Any]:
    """A kind of fault that turns serious later will flag the paper again."""
    counts = with_none_accepted(stored)
    kinds = [kind for kind, n in counts.items() if _is_serious(_KINDS[kind], n, sizes)]
    return counts | {ACCEPTED: [*warnings, *kinds]}


def with_none_accepted(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {kind: n for kind, n in stored.items() if kind != ACCEPTED}


def _is_serious(kind: _Kind, count: int, sizes: Sizes) -> bool:
    if not kind.whole:
        return True
    whole: int = getattr(sizes, kind.whole)
    return count > whole / 2 or (count >= kind.fewest and count > kind.share * whole)


def paper_concerns(paper: Paper, form: str) -> list[str]:
    """`worth_a_look` for a paper that is not stored."""
    sizes = Sizes(len(paper.sentences), len(paper.citations), len(paper.references))
    return worth_a_look(finding_counts(paper, form), sizes)
