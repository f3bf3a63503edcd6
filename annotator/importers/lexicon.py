"""The word lists of `lexicon.toml`, and the words that one paper uses."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

_LISTS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(
        files("annotator.importers").joinpath("lexicon.toml").read_text("utf-8")
    ).items()
}

INNER_ABBREVIATIONS = _LISTS["inner_abbreviations"]
ABBREVIATIONS = _LISTS["abbreviations"]
OPENERS = _LISTS["openers"]
CONTINUERS = _LISTS["continuers"]
LETTERED = _LISTS["lettered"]
PARTICLES = _LISTS["particles"]
ORGANISATIONS = _LISTS["organisations"]
NOT_AUTHORS = _LISTS["not_authors"]
COMPOUND_OPENERS = _LISTS["compound_openers"]
COMPOUND_ENDINGS = _LISTS["compound_endings"]
CLOSED_PREFIXES = _LISTS["closed_prefixes"]
UNITS = _LISTS["units"]


class Vocabulary:
    """How a paper writes its words, which tells names and abbreviations from ordinary words."""

    def __init__(self, paragraphs: Iterable[str]) -> None:
        self._tokens = {token for paragraph in paragraphs for token in paragraph.split()}

    def has_without_stop(self, word: str) -> bool:
        return word in self._tokens or f"{word}," in self._tokens

    def is_ordinary(self, word: str) -> bool:
        """Whether the word, however it is capitalised here, is known in lower case."""
        lower = word.lower()
        return lower in OPENERS or self.has_without_stop(lower) or f"{lower}." in self._tokens
