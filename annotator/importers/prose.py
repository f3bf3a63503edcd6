"""Telling running text from names and addresses, in any known language."""

import re

from annotator.domain.language import has_trait, known_languages, listed

_CHINESE_STOP = re.compile("[{}]".format("".join(listed("sentences", "stops"))))
_BETWEEN_NOUNS = frozenset(
    word
    for language in known_languages()
    if has_trait(language, "capital_nouns")
    for word in listed("sentences", "openers", language)
)
_FULL_STOP = re.compile(r"[.?!][\"“”«’)\]\d]{0,6}$")


def reads_as_prose(text: str) -> bool:
    """Half of its words are in lower case, or fewer in a German sentence, with its many nouns."""
    words = text.split()
    small = [word for word in words if word[0].islower()]
    if 2 * len(small) >= len(words) or _CHINESE_STOP.search(text):
        return True
    is_german = len(_BETWEEN_NOUNS.intersection(map(str.lower, words)) - {"in", "an"}) >= 2
    return is_german and 3 * len(small) >= len(words) and bool(_FULL_STOP.search(text[-8:]))
