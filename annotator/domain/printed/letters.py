"""Text reduced to its letters and digits, in which a stored sentence and its print look alike.

Spaces, hyphens, accents, ligatures, symbols and raised figures are what a reader changes.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate


class _Reduced(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code)).casefold().replace("ı", "i")
        # An accent that stands alone is a "modifier letter" to Unicode.
        kept = self[code] = "".join(
            each for each in parts if each.isalnum() and unicodedata.category(each) != "Lm"
        )
        return kept


_REDUCED = _Reduced()
_WITH_LINES = _Reduced({ord("\n"): "\n"})


def letters(text: str) -> str:
    return text.translate(_REDUCED)


def lines_of_letters(text: str) -> str:
    """The same, but with the line breaks kept."""
    return text.translate(_WITH_LINES)


def by_page(lines: Iterable[tuple[int, str]]) -> tuple[str, ...]:
    """Each page's `lines_of_letters`, from lines that come with their page's index."""
    pages = defaultdict[int, list[str]](list)
    for index, text in lines:
        pages[index].append(letters(text))
    return tuple("\n".join(pages[index]) for index in range(max(pages, default=-1) + 1))


def letters_before(characters: Iterable[str]) -> list[int]:
    """For each character the number of letters before it, and at the end that of all."""
    return [0, *accumulate(len(_REDUCED[ord(each)]) for each in characters)]
