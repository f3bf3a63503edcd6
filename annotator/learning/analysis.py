"""One sentence analysed: its words, tags, lexicon matches and clauses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from annotator.domain.paper import Citation
from annotator.domain.sentence_limits import LONGEST_SENTENCE
from annotator.learning.clauses import Clause, find_clauses
from annotator.learning.grammar import ANY, Match
from annotator.learning.lexicon import Lexicon
from annotator.learning.tagging import lemma, tag
from annotator.learning.tokens import Token, tokenise


@dataclass(frozen=True, slots=True)
class Analysis:
    tokens: Sequence[Token]
    words: Sequence[str]
    tags: Sequence[str]
    matches: Sequence[Match]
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
    tokens = tokenise(text[:LONGEST_SENTENCE], citations)
    words = [token.word for token in tokens]
    tags = tag(words)
    matches = lexicon.grammar.find(list(map(_readings, words, tags)))
    return Analysis(tokens, words, tags, matches, find_clauses(words, tags, matches))


@lru_cache(maxsize=50_000)
def _readings(word: str, tag: str) -> tuple[str, ...]:
    """`#VB` matches every verb and `#VBN` only participles. A gap never crosses a semicolon."""
    symbols = (word, lemma(word), f"#{tag}", f"#{tag[:2]}", word if word == ";" else ANY)
    return tuple(dict.fromkeys(symbols))
