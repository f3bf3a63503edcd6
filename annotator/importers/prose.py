"""Telling running text from names and addresses, in any known language."""

import re

from annotator.domain.language import ENGLISH, has_trait, known_languages, listed
from annotator.importers.citations.author_year import find_dated
from annotator.importers.citations.index import AuthorIndex
from annotator.importers.lexicon import Vocabulary
from annotator.importers.spans import Cover

_CHINESE_STOP = re.compile("[{}]".format("".join(listed("sentences", "stops"))))
_BETWEEN_NOUNS = frozenset(
    word
    for language in known_languages()
    if has_trait(language, "capital_nouns")
    for word in listed("sentences", "openers", language)
)
_FULL_STOP = re.compile(r"[.?!][\"“”«’)\]\d]{0,6}$")
_NUMBERS = re.compile(r"\[[\d, –-]{1,40}\]")


def reads_as_prose(text: str) -> bool:
    """Half of its words are in lower case, or fewer in a German sentence, with its many nouns.

    Those of citations do not count against it.
    """
    words = text.split()
    small = [word for word in words if word[0].islower()]
    if 2 * len(small) >= len(words) or _CHINESE_STOP.search(text):
        return True
    is_closed = bool(_FULL_STOP.search(text[-8:]))
    is_german = len(_BETWEEN_NOUNS.intersection(map(str.lower, words)) - {"in", "an"}) >= 2
    if is_german and 3 * len(small) >= len(words) and is_closed:
        return True
    own = _beside_citations(" ".join(words))
    if own is None:
        return False
    return 2 * sum(word[0].islower() for word in own) >= len(own) if own else is_closed


def _beside_citations(text: str) -> list[str] | None:
    """The other words of a text that cites, and None for one that does not."""
    dated = find_dated(text, AuthorIndex(()), Vocabulary([text], ENGLISH))
    spans = [each.span for each in dated if each.sure]
    spans += (each.span() for each in _NUMBERS.finditer(text))
    cited = Cover(spans)
    words = re.finditer(r"[^\W\d_]\S*", text)
    return [word[0] for word in words if not cited.overlaps(*word.span())] if spans else None
