"""Mending words in spaced capitals, which come in pieces: "STA N DARDS IN W ILDLI FE"."""

from dataclasses import replace
from itertools import pairwise

from annotator.importers.formats.pdf.lines import Line, make_line

_NARROWEST_SPACE = 0.16  # ems
_WIDEST_TRACKING = 0.3
_WIDEST_SPACE = 0.75


def with_whole_words(line: Line) -> Line:
    """Gaps far narrower than the line's spaces, or than any space, lie within words."""
    words = line.words
    if len(words) < 2 or not line.text.isupper() or line.gaps > 1:
        return line
    if any(word.font.maths for word in words):
        return line
    gaps = [(after.left - before.right) / line.size for before, after in pairwise(words)]
    lettered = [a.text[-1].isalpha() and b.text[0].isalpha() for a, b in pairwise(words)]
    between = [gap for gap, is_lettered in zip(gaps, lettered, strict=True) if is_lettered]
    if not between:
        return line
    widest = _widest_within_words(between)
    whole = [words[0]]
    for word, gap, is_lettered in zip(words[1:], gaps, lettered, strict=True):
        last = whole[-1]
        inside = gap < widest if is_lettered else min(between) < widest and gap < 1.3 * min(between)
        if inside and (word.font, word.size) == (last.font, last.size):
            whole[-1] = replace(last, text=last.text + word.text, right=word.right)
        else:
            whole.append(word)
    return line if len(whole) == len(words) else make_line(whole, line.page)


def _widest_within_words(gaps: list[float]) -> float:
    space = max((gap for gap in gaps if gap < _WIDEST_SPACE), default=0)  # not a number's tab
    if space < _NARROWEST_SPACE:
        return _NARROWEST_SPACE if len(gaps) > 1 else 0  # one word
    widest = min(0.45 * space, _WIDEST_TRACKING)
    return widest if sum(gap < widest for gap in gaps) > 2 else min(widest, _NARROWEST_SPACE)
