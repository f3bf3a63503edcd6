"""Describing each citation: the features of Teufel, Siddharthan and Tidhar (2006), and more.

A sentence may treat two citations differently, so cues are told apart by where they stand
relative to the citation: on it, to its left or right, or in a neighbouring sentence.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence

from annotator.domain.paper import Citation, Paper, Sentence, Unit
from annotator.learning.analysis import Analysis, analyse
from annotator.learning.clauses import Clause
from annotator.learning.lexicon import Lexicon
from annotator.learning.sentence_signals import (
    LENGTH_CUTS,
    citation_place,
    clause_ngrams,
    describe_places,
    describe_wording,
    runs,
    skeleton,
)
from annotator.learning.signals import Description
from annotator.learning.tokens import CITED, SELF

NEXT_WORDS = 25  # of the next sentence, which is where a weakness is usually named
NEAR = 6  # words
LATER = 4  # the sentences after a citation in which its work may still be judged
WINDOW = 80  # words on each side; it bounds the work on a "sentence" that is really a table


def describe_citations(
    paper: Paper, analyses: Sequence[Analysis], lexicon: Lexicon
) -> list[Description]:
    places = describe_places(paper, analyses, lexicon)
    mentions = Counter(unit.citation.reference for unit in paper.citations if unit.citation)
    descriptions = []
    for unit in paper.sentences:
        if not unit.sentence.citations:
            continue
        analysis = analyses[unit.position]
        around = Description(set(places[unit.position].signals))
        _describe_neighbours(around, paper, unit, analyses, lexicon)
        by_id: dict[str, Description] = {}
        for index, token in enumerate(analysis.tokens):
            if token.citations:
                shared = _describe_target(around, unit.position, analysis, index)
                by_id |= dict.fromkeys(token.citations, shared)
        for citation in unit.sentence.citations:
            shared = by_id[citation.id]
            description = Description(set(shared.signals), shared.clues, shared.ngrams)
            if work := _cited_work(paper, unit.sentence, citation):
                description.add("author", work.partition(" ")[0])
                description.add("work", work)
            description.add("citation", citation.kind)
            description.add("self-citation", "yes" if citation.is_self else "no")
            if citation.reference:
                description.add("mentions", bisect((2, 3, 6), mentions[citation.reference]))
            descriptions.append(description)
    return descriptions


def _cited_work(paper: Paper, sentence: Sentence, citation: Citation) -> str:
    """Its first author and year: a field cites some works, such as tools, always in one way."""
    reference = paper.references_by_id.get(citation.reference or "")
    known = f"{reference.authors[0]} {reference.year}" if reference and reference.authors else ""
    text = (known or sentence.text[citation.start : citation.end]).lower()
    author, year = re.search(r"[^\W\d]{2,}", text), re.search(r"\d{4}", text)
    return f"{author[0]} {year[0] if year else ''}" if author else ""


def _describe_target(
    around: Description, position: int, analysis: Analysis, at: int
) -> Description:
    words = analysis.words
    description = Description(set(around.signals), [], set(around.ngrams))
    for match in sorted(analysis.phrases, key=lambda each: each.start - each.end):
        name = match.name.removeprefix("phrase=")
        span = analysis.span(match.start, match.end)
        between = words[match.end : at] if match.end <= at else words[at + 1 : match.start]
        if match.start <= at < match.end:
            description.add_clue("on", name, position, span)
        elif any(word in CITED for word in (*between, *words[match.start : match.end])):
            continue  # it is nearer to another citation
        else:
            description.add_clue("left" if match.end <= at else "right", name, position, span)
        if len(between) <= NEAR:
            description.add_clue("near", name, position, span)
    describe_wording(description, position, analysis, _governing_clause(analysis, at))
    description.clues += around.clues
    description.add("cited", bisect((2, 3, 5), analysis.tokens[at].cited))
    description.add("cited", f"elsewhere-{min(sum(word in CITED for word in words) - 1, 3)}")
    description.add("citation-place", citation_place(at, len(words)))
    description.add("citation-place", _grammatical_role(analysis, at))
    description.add("length", bisect(LENGTH_CUTS, len(words)))
    description.ngrams.update(_ngrams(analysis, at))
    return description


def _governing_clause(analysis: Analysis, at: int) -> Clause | None:
    """The clause whose agent the citation is, or else the last one that began before it."""
    for clause in analysis.clauses:
        if clause.agent_start <= at < clause.agent_end:
            return clause
    earlier = [
        each for each in analysis.clauses if each.finite < at and (each.agent or each.action)
    ]
    return earlier[-1] if earlier else analysis.main_clause


def _grammatical_role(analysis: Analysis, at: int) -> str:
    if any(clause.agent_start <= at < clause.agent_end for clause in analysis.clauses):
        return "agent"
    before = analysis.tags[at - 1] if at else ""
    return "object" if before in ("IN", "TO") or before.startswith("VB") else "parenthesis"


def _ngrams(analysis: Analysis, at: int) -> Iterator[str]:
    lemmas = list(analysis.lemmas)
    shapes = skeleton(analysis)
    lemmas[at] = shapes[at] = "TARGET"
    start, end = max(at - WINDOW, 0), at + WINDOW + 1
    yield from analysis.words[start:end]
    yield from runs(["^", *lemmas[start:end]], (1, 2), "~")
    yield from runs(["^", *shapes[start:end], "$"], (1, 2, 3), "#")
    for width in (3, 8):
        yield from (f"<{width}{word}" for word in lemmas[max(at - width, 0) : at])
        yield from (f">{width}{word}" for word in lemmas[at + 1 : at + width + 1])
    yield from (f"<{shape}" for shape in shapes[max(at - 8, 0) : at])
    yield from clause_ngrams(analysis)


def _describe_neighbours(
    description: Description,
    paper: Paper,
    unit: Unit,
    analyses: Sequence[Analysis],
    lexicon: Lexicon,
) -> None:
    """The paragraph's other sentences, or the context that a table gave in their place."""
    first = max(unit.position - 1, 0)
    moved_on = False
    for other in paper.sentences[first : unit.position + LATER + 1]:
        offset = other.position - unit.position
        if offset and other.paragraph == unit.paragraph and not moved_on:
            kind = "previous" if offset < 0 else "next" if offset == 1 else "later"
            _describe_neighbour(description, kind, analyses[other.position], other.position)
            moved_on = offset > 0 and any(e.kind == "formal" for e in other.sentence.citations)
    for kind, index in (("previous", unit.paragraph - 1), ("next", unit.paragraph + 1)):
        if 0 <= index < len(paper.paragraphs) and paper.paragraphs[index].kind == "context":
            _describe_neighbour(description, kind, analyse(lexicon, paper.paragraphs[index].text))


def _describe_neighbour(
    description: Description, kind: str, analysis: Analysis, position: int | None = None
) -> None:
    for match in analysis.phrases:
        name = match.name.removeprefix("phrase=")
        if position is None:
            description.add(kind, name)
        else:
            description.add_clue(kind, name, position, analysis.span(match.start, match.end))
    if kind == "next":
        shapes = ["^", *skeleton(analysis)[:NEXT_WORDS]]
        description.ngrams.update(runs(shapes, (1,), "next:"), runs(shapes[:5], (2,), "next:"))
    if analysis.main_clause and analysis.main_clause.agent:
        description.add(kind, f"agent-{analysis.main_clause.agent}")
    if any(word in CITED for word in analysis.words):
        description.add(kind, "self-citation" if SELF in analysis.words else "citation")
