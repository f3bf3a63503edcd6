"""The words of each language, from its file in `languages/`. `en.toml` explains the lists."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

ENGLISH = "en"
UNNAMED = "und"  # the code of ISO 639 for a language that is not determined
HAN = "\u3400-\u9fff\uf900-\ufaff"  # for a character class: the signs of Chinese
CHINESE = re.compile(f"[{HAN}]")
UNSPACED_SIGN = re.compile(f"[{HAN}、-ヿ！-～]")  # with kana, and the punctuation of both

_WORD = re.compile(rf"[{HAN}]|[^\s{HAN}、。，；：！？（）]+")
_UNSPACED = re.compile(rf"[{HAN}、。！-～]{{2}}")
_NO_SPACE_AFTER = re.compile(r"[。！？｡．][”’」』）]*$")
_NOTATION = re.compile(r" ?\*$|.")
_SIGNS = {
    "[": "(?:",
    "]": ")?",
    "(": "(?:",
    ")": ")",
    "|": "|",
    "'": "['’]",
    " ": r"(?: |(?<!\w)|(?!\w))",
    "*": ".{0,100}",
    " *": r"\b.{0,100}",
}


def word_count(text: str) -> int:
    """Chinese has no spaces, and its length is counted in characters."""
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


def unaccented(text: str) -> str:
    """In small letters without accents, for comparing with the files' words."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def breaks_unspaced(line: str, following: str) -> bool:
    """Whether a line was broken in Chinese text, so that no space belongs there."""
    return bool(_UNSPACED.fullmatch(line[-1:] + following[:1]))


def joined(sentences: Iterable[str]) -> str:
    """Sentences as running text, with no space after a Chinese full stop."""
    return "".join(
        each if _NO_SPACE_AFTER.search(each[-4:]) else f"{each} " for each in sentences
    ).removesuffix(" ")


def gap_between(first: str, second: str) -> str:
    """What parts two pieces of running text: a space, or nothing beside a Chinese sign."""
    edges = first.rstrip("”’")[-1:] + second.lstrip("“‘")[:1]
    return "" if UNSPACED_SIGN.search(edges) else " "


def run_together(pieces: Iterable[str]) -> str:
    """With the `gap_between` each and the next."""
    return "".join(
        (gap_between(before, each) if before else "") + each
        for before, each in pairwise(["", *pieces])
    )


@cache
def _files() -> Mapping[str, Mapping[str, Any]]:
    folder = files("annotator.domain").joinpath("languages")
    found = {}
    for file in sorted(folder.iterdir(), key=lambda each: each.name):
        if file.name.endswith(".toml"):
            try:
                found[file.name.removesuffix(".toml")] = tomllib.loads(file.read_text("utf-8-sig"))
            except ValueError as error:
                raise ValueError(f"The language file {file} cannot be read: {error}") from None
    return found


def known_languages() -> dict[str, str]:
    """The name of each language that has a file, by its code."""
    return {code: file["name"] for code, file in _files().items()}


def language_name(code: str) -> str:
    """One that has no file goes by its code."""
    return {**known_languages(), UNNAMED: "another language"}.get(code, code)


def language_choices(present: str) -> dict[str, str]:
    """What a paper's language can be changed to, by code, in the order of their names."""
    codes = sorted({*known_languages(), present} - {UNNAMED}, key=language_name)
    return {code: language_name(code) for code in (*codes, UNNAMED)}


def has_trait(language: str, trait: str) -> bool:
    return bool(_files().get(language, {}).get("sentences", {}).get(trait))


@cache
def listed(table: str, key: str, *languages: str) -> tuple[str, ...]:
    """One list of the given languages, or of all. A language with no file has nothing in it."""
    found: list[str] = []
    for code in languages or _files():
        entry = _files().get(code, {}).get(table, {}).get(key, ())
        found += entry.split() if isinstance(entry, str) else entry
    return tuple(dict.fromkeys(found))


def pattern(phrases: Iterable[str]) -> str:
    """A regular expression, with no group, for any of the phrases in the files' notation.

    The longest come first. A space is needed only between two words, so "u. a." is also "u.a.".
    """
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:{})".format("|".join(map(_expression, ordered)) or "(?!)")


def _expression(phrase: str) -> str:
    return _NOTATION.sub(lambda sign: _SIGNS.get(sign[0]) or re.escape(sign[0]), phrase)


def citing(key: str) -> str:
    """The `pattern` of one list of words of citation, in all languages."""
    return pattern(listed("citations", key))
