"""Values of a metadata column that may be one value, mistyped."""

from collections.abc import Iterable, Iterator

from annotator.domain.text import folded_words
from annotator.domain.wording import first_few

_SHORTEST, _LONGEST = 5, 30  # letters of a word; one more or less makes a shorter one another word
_MOST_VALUES, _MOST_WORDS = 500, 8  # with more, a column holds no names of groups


def spelling_doubt(values: Iterable[str]) -> str:
    """A sentence that names the values that are nearly the same. Empty if there are none."""
    pairs = [f"“{first}” and “{second}”" for first, second in near_pairs(values)]
    if not pairs:
        return ""
    more = f" So are {first_few(pairs[1:], 3)}." if pairs[1:] else ""
    return f"{pairs[0]} are spelt nearly alike, but count as two groups.{more}"


def near_pairs(values: Iterable[str]) -> list[tuple[str, str]]:
    """They differ in accents, spaces or punctuation, or by a slip of one letter in a long word."""
    distinct = sorted(set(values))
    first_with: dict[str, str] = {}
    pairs = {
        (first, value)
        for value in (distinct if len(distinct) <= _MOST_VALUES else ())
        for form in _forms(value)
        if (first := first_with.setdefault(form, value)) != value
    }
    return sorted(pairs)


def _forms(value: str) -> Iterator[str]:
    """Its letters, and those less each one. Two values that are a slip apart share one of these."""
    words = folded_words(value)
    if len(words) > _MOST_WORDS or not any(len(x) >= _SHORTEST - 1 and x.isalpha() for x in words):
        return
    yield "".join(words)
    for index, word in enumerate(words):
        if _SHORTEST <= len(word) <= _LONGEST and word.isalpha():
            for at in range(1, len(word)):  # the first letter is seldom mistyped
                yield "".join([*words[:index], word[:at], word[at + 1 :], *words[index + 1 :]])
