"""One sentence analysed: its words, tags, lexicon matches and clauses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from annotator.domain.paper import Citation
from annotator.domain.sentence_limits import LONGEST_SENTENCE
from annotator.learning.clauses import Clause, find_clauses
from annotator.learning.grammar import ANY, Grammar, Match
from annotator.learning.lexicon import Lexicon
from annotator.learning.tagging import lemma, tag
from annotator.learning.tokens import Token, tokenise


@dataclass(frozen=True, slots=True)
class Analysis:
    tokens: Sequence[Token]
    words: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    matches: Sequence[Match]
    phrases: Sequence[Match]  # those that are cue phrases, in the order of their starts
    clauses: Sequence[Clause]

    @property
    def main_clause(self) -> Clause | None:
        """The first clause with an agent or an action, as in the 2000 paper; else the first."""
        telling = (clause for clause in self.clauses if clause.agent or clause.action)
        return next(telling, self.clauses[0] if self.clauses else None)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the sentence of words `start` up to `end`."""
        return self.tokens[start].start, self.tokens[end - 1].end


def analyse(lexicon: Lexicon, text: str, citations: Sequence[Citation] = ()) -> Analysis:
    """Of a title or a table's context, which have no limit, it reads as much as of a sentence."""
    common, readings = _analyse(
        lexicon.grammar, text[:LONGEST_SENTENCE], tuple(citations), lexicon.is_english
    )
    if not (cues := lexicon.cues.find(readings, common.matches)):
        return common
    phrases = sorted([*cues, *common.phrases], key=lambda match: match.start)
    return replace(common, matches=[*common.matches, *cues], phrases=phrases)


@lru_cache(maxsize=1_000)  # a paper's sentences, which the next scheme reads too
def _analyse(
    grammar: Grammar, text: str, citations: tuple[Citation, ...], is_english: bool
) -> tuple[Analysis, list[tuple[str, ...]]]:
    tokens = tokenise(text, citations)
    words = [token.word for token in tokens]
    tags, lemmas = tag(words), list(map(lemma, words))
    readings = list(map(_readings, words, tags))
    matches = grammar.find(readings)
    phrases = [match for match in matches if match.name.startswith("phrase=")]
    clauses = find_clauses(words, tags, matches) if is_english else []
    return Analysis(tokens, words, lemmas, tags, matches, phrases, clauses), readings


@lru_cache(maxsize=50_000)
def _readings(word: str, tag: str) -> tuple[str, ...]:
    """`#VB` matches every verb and `#VBN` only participles. A gap never crosses a semicolon."""
    symbols = (word, lemma(word), f"#{tag}", f"#{tag[:2]}", word if word == ";" else ANY)
    return tuple(dict.fromkeys(symbols))
