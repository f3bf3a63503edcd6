"""Describing each sentence: the features of Teufel and Moens (2000), and a few more."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, pairwise

from annotator.domain.language import CHINESE, HAN
from annotator.domain.paper import Paper, Unit
from annotator.domain.section_kinds import section_kinds
from annotator.learning.analysis import Analysis, analyse
from annotator.learning.clauses import Clause
from annotator.learning.lexicon import Lexicon
from annotator.learning.signals import Description
from annotator.learning.tagging import lemma
from annotator.learning.tokens import CITE, CITED, SELF

# Zones change fastest near a paper's ends, so the ten segments are shortest there.
LOCATION_CUTS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.6, 0.8, 0.9, 0.95)
LENGTH_CUTS = (8, 15, 25, 40)
KEYWORDS = 18
# The agents that say whose work a passage is about. The others leave that as it was.
OWNERS = {
    "US": "US",
    "OUR_AIM": "US",
    "REF_US": "US",
    "TEXTSTRUCTURE": "US",
    "THEM": "THEM",
    "US_PREVIOUS": "US_PREVIOUS",
    "GENERAL": "GENERAL",
    "GAP": "GENERAL",
}
# The lexicon's names for the kinds of section that the language files know.
_HEADINGS = {"methods": "method", "background": "related"}


def describe_sentences(
    paper: Paper, analyses: Sequence[Analysis], lexicon: Lexicon
) -> list[Description]:
    descriptions = describe_places(paper, analyses, lexicon)
    contents = list(map(content_words, analyses))
    keywords = _keywords(paper, contents)
    title = set(content_words(analyse(lexicon, paper.title)))
    for unit, analysis, description in zip(paper.sentences, analyses, descriptions, strict=True):
        content = set(contents[unit.position])
        description.add("keywords", min(len(content & keywords), 3))
        description.add("title-words", min(len(content & title), 3))
        description.add("length", bisect(LENGTH_CUTS, len(analysis.words)))
        _describe_citations(description, unit, analysis)
        describe_wording(description, unit.position, analysis, analysis.main_clause)
        description.ngrams = ngrams(analysis)
    return descriptions


def describe_places(
    paper: Paper, analyses: Sequence[Analysis], lexicon: Lexicon
) -> list[Description]:
    """Where each sentence stands, and whose work the passage around it is about."""
    descriptions = [Description() for _ in analyses]
    headings = _headings(paper, lexicon)
    owners = [_owner(analysis) for analysis in analyses]
    for section, members in groupby(paper.sentences, lambda unit: unit.section):
        units = list(members)
        rows = slice(units[0].position, units[-1].position + 1)
        carried, coming = _carry(owners[rows]), _carry(owners[rows][::-1])[::-1]
        commonest = Counter(filter(None, owners[rows])).most_common(1)
        for index, description in enumerate(descriptions[rows]):
            description.signals |= headings[section]
            description.add("location", bisect(LOCATION_CUTS, (rows.start + index) / len(owners)))
            description.add("in-section", _place_in_section(index, len(units)))
            description.add("carried", carried[index])
            description.add("coming", coming[index])
            description.add("section-agent", commonest[0][0] if commonest else "none")
    for _, members in groupby(paper.sentences, lambda unit: unit.paragraph):
        units = list(members)
        for unit in units:
            place = "first" if unit is units[0] else "last" if unit is units[-1] else "middle"
            descriptions[unit.position].add("in-paragraph", place)
    return descriptions


def describe_wording(
    description: Description, position: int, analysis: Analysis, clause: Clause | None
) -> None:
    """The sentence's formulaic expressions and clauses, with the grammar of the one `clause`."""
    for match in sorted(analysis.phrases, key=lambda each: each.start - each.end):
        name = match.name.removeprefix("phrase=")
        description.add_clue("phrase", name, position, analysis.span(match.start, match.end))
    for each in analysis.clauses:
        start, end = min(each.agent_start, each.finite), max(each.agent_end, each.verb + 1)
        if each.agent:
            agent = analysis.span(each.agent_start, each.agent_end)
            description.add_clue("any-agent", each.agent, position, agent)
        if each.action:
            verb = analysis.span(each.finite, each.verb + 1)
            description.add_clue("any-action", _action(each), position, verb)
        if each.agent and each.action:
            act = f"{each.agent}:{_action(each)}"
            description.add_clue("act", act, position, analysis.span(start, end))
    description.add("agent", (clause and clause.agent) or "none")
    description.add("action", _action(clause) if clause else "none")
    description.add("tense", clause.tense if clause else "none")
    description.add("voice", clause.voice if clause else "none")
    description.add("modal", (clause and clause.modal) or "none")
    if any(each.negated for each in analysis.clauses):
        description.add("negation", "yes")


def content_words(analysis: Analysis) -> list[str]:
    """Nouns and adjectives. In Chinese, each pair of characters stands in for a word."""
    pairs = pairwise(analysis.words) if max(analysis.words, default="") >= HAN[0] else ()
    return [a + b for a, b in pairs if CHINESE.match(a) and CHINESE.match(b)] + [
        stem
        for word, stem, tag in zip(analysis.words, analysis.lemmas, analysis.tags, strict=True)
        if tag[:2] in ("NN", "JJ") and len(word) > 1 and word not in CITED
    ]


def ngrams(analysis: Analysis) -> set[str]:
    """Words and pairs, then runs in which the subject matter is reduced to parts of speech."""
    return {
        *analysis.words,
        *runs(["^", *analysis.words, "$"], (2,)),
        *runs(analysis.lemmas, (1,), "~"),
        *runs(["^", *skeleton(analysis), "$"], (2, 3), "#"),
        *clause_ngrams(analysis),
    }


def clause_ngrams(analysis: Analysis) -> Iterator[str]:
    for clause in analysis.clauses:
        yield f"{clause.agent}>{clause.lemma}"
        yield f"{clause.agent}>{clause.tense}>{clause.voice}>{clause.modal}"


def skeleton(analysis: Analysis) -> list[str]:
    """Closed-class words as they are, and the others as their word set or part of speech."""
    sets = {
        start: name  # the last is the narrowest
        for name, start, end in analysis.matches
        if name != "@MOD" and name[0] == "@" and end == start + 1
    }
    return [
        word
        if tag[:2] not in ("NN", "JJ", "VB") or word in CITED or stem in ("be", "have", "do")
        else sets.get(index, tag[:2])
        for index, word, stem, tag in zip(count(), analysis.words, analysis.lemmas, analysis.tags)
    ]


def runs(words: Sequence[str], lengths: Iterable[int], prefix: str = "") -> list[str]:
    found = []
    for length in lengths:
        shifted = [words[offset:] for offset in range(length)]
        found += [prefix + run for run in map(" ".join, zip(*shifted, strict=False))]
    return found


def _action(clause: Clause) -> str:
    return "not-" * clause.negated + (clause.action or "none")


def _describe_citations(description: Description, unit: Unit, analysis: Analysis) -> None:
    places = [index for index, word in enumerate(analysis.words) if word in CITED]
    if not places:
        description.add("citation", "none")
        return
    kinds = {citation.kind for citation in unit.sentence.citations}
    description.add("citation", "name" if kinds == {"name"} else "formal")
    description.add("cited", min(sum(token.cited for token in analysis.tokens), 3))
    description.add("self-citation", "yes" if SELF in analysis.words else "no")
    for index in places:
        description.add("citation-place", citation_place(index, len(analysis.words)))


def citation_place(index: int, length: int) -> str:
    return "start" if index < 3 else "end" if index >= length - 2 else "middle"


def _owner(analysis: Analysis) -> str:
    for clause in analysis.clauses:
        if clause.agent in OWNERS:
            return OWNERS[clause.agent]
    by_word = {"we": "US", "our": "US", CITE: "THEM", SELF: "US_PREVIOUS"}
    return next((owner for word, owner in by_word.items() if word in analysis.words), "")


def _carry(owners: Iterable[str]) -> list[str]:
    carried = ["none"]
    for owner in owners:
        carried.append(owner or carried[-1])
    return carried[1:]


def _place_in_section(index: int, count: int) -> str:
    if index in (0, count - 1):
        return "last" if index else "first"
    if index < 3 or index >= count - 3:
        return "opening" if index < 3 else "closing"
    return ("early", "middle", "late")[3 * index // count]


def _headings(paper: Paper, lexicon: Lexicon) -> list[set[str]]:
    """Each section's signals. One whose heading says nothing is of the kind that it is part of."""
    signals = []
    above: list[tuple[int, str]] = []
    known = [set[str]()] * len(paper.sections) if lexicon.is_english else section_kinds(paper)
    for section, named in zip(paper.sections, known, strict=True):
        analysis = analyse(lexicon, section.title)
        found = {match.name for match in analysis.matches}
        found |= {f"heading={_HEADINGS.get(kind, kind)}" for kind in named}
        own = next((kind for kind in lexicon.headings if f"heading={kind}" in found), "")
        above = [(level, kind) for level, kind in above if level < section.level]
        above.append((section.level, "abstract" if section.kind == "abstract" else own))
        kinds = [kind for _, kind in above if kind] or ["other" if section.title else "none"]
        kind = "related" if "related" in kinds else kinds[0]
        words = {f"heading-word={lemma(word)}" for word in analysis.words[:12] if word.islower()}
        if CITE in analysis.words or "'s" in analysis.words:
            words.add("subheading=cited")
        signals.append({f"heading={kind}", f"subheading={own or 'none'}", *words})
    return signals


def _keywords(paper: Paper, contents: Sequence[Sequence[str]]) -> set[str]:
    """The words of highest tf-idf. Paragraphs are the documents, so no other paper matters."""
    counts: Counter[str] = Counter()
    seen = set()
    for unit, words in zip(paper.sentences, contents, strict=True):
        counts.update(words)
        seen |= {(word, unit.paragraph) for word in words}
    spread = Counter(word for word, _ in seen)
    total = len(paper.paragraphs) + 1
    ranked = sorted(counts, key=lambda word: -counts[word] * math.log(total / spread[word]))
    return set(ranked[:KEYWORDS])
