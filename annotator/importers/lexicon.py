"""The word lists by which a paper is read, and the words that the paper itself uses."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from annotator.domain.language import ENGLISH, has_trait, listed
from annotator.domain.language_detection import detect_language

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(
        files("annotator.importers").joinpath("lexicon.toml").read_text("utf-8")
    ).items()
}

COMPOUND_OPENERS = _LISTS["compound_openers"]
COMPOUND_ENDINGS = _LISTS["compound_endings"]
CLOSED_PREFIXES = _LISTS["closed_prefixes"]
UNITS = _LISTS["units"]
# Any paper may cite authors from anywhere.
PARTICLES = frozenset(listed("citations", "particles"))
ORGANISATIONS = frozenset(listed("citations", "organisations"))


@dataclass(frozen=True, slots=True)
class Words:
    """A language's lists, with those of English, which papers in any language quote."""

    inner_abbreviations: frozenset[str]
    abbreviations: frozenset[str]
    own_abbreviations: frozenset[str]  # of both kinds, and not English
    openers: frozenset[str]
    continuers: frozenset[str]
    lettered: frozenset[str]
    not_authors: frozenset[str]
    quotation_marks: tuple[str, ...]
    ordinal_stops: bool
    capital_nouns: bool


@cache
def words_of(language: str) -> Words:
    def both(key: str, table: str = "sentences") -> frozenset[str]:
        return frozenset(map(str.lower, listed(table, key, language, ENGLISH)))

    kinds = ("inner_abbreviations", "abbreviations")
    own = {word.lower() for key in kinds for word in listed("sentences", key, language)}
    return Words(
        both("inner_abbreviations"),
        both("abbreviations"),
        frozenset(() if language == ENGLISH else own),
        both("openers"),
        both("continuers"),
        both("lettered"),
        both("not_authors", "citations") | both("months"),
        listed("sentences", "quotation_marks", language),
        has_trait(language, "ordinal_stops"),
        has_trait(language, "capital_nouns"),
    )


# For readers that do not know the paper's language yet.
INNER_ABBREVIATIONS = words_of(ENGLISH).inner_abbreviations
OPENERS = words_of(ENGLISH).openers
CONTINUERS = words_of(ENGLISH).continuers
LETTERED = words_of(ENGLISH).lettered


class Vocabulary:
    """How a paper writes its words, which tells names and abbreviations from ordinary words."""

    def __init__(self, paragraphs: Iterable[str], language: str = "") -> None:
        """The language is detected unless it is given."""
        self._paragraphs, self._language = list(paragraphs), language
        self._tokens = {token for paragraph in self._paragraphs for token in paragraph.split()}

    @cached_property
    def language(self) -> str:
        return self._language or detect_language(self._paragraphs)

    @cached_property
    def words(self) -> Words:
        return words_of(self.language)

    def has_without_stop(self, word: str) -> bool:
        return word in self._tokens or f"{word}," in self._tokens

    def is_ordinary(self, word: str) -> bool:
        """Whether the word, however it is capitalised here, is known in lower case."""
        lower = word.lower()
        known = self.has_without_stop(lower) or f"{lower}." in self._tokens
        return known or lower in self.words.openers

    def is_function_word(self, word: str) -> bool:
        """Such as the Spanish "de", which in an English paper would be part of a name."""
        return word in self.words.continuers or word in self.words.openers
