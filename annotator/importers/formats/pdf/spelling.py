"""Lines joined into text, with broken words and unnamed ligatures mended."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise

from textblob.en import lexicon, spelling

from annotator.domain.language import UNSPACED_SIGN, listed
from annotator.domain.language_detection import detect_language
from annotator.importers.formats.pdf.characters import UNKNOWN, UNNAMED, tex_character
from annotator.importers.formats.pdf.lines import LOWER, RAISE, Line
from annotator.importers.lexicon import CLOSED_PREFIXES, COMPOUND_ENDINGS, COMPOUND_OPENERS
from annotator.importers.literal import is_literal

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BEFORE_HYPHEN = re.compile(r"[^\W\d_]+(?=-$)")
_LETTERS = re.compile(r"[^\W\d_]+")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.|doi:|\b10\.\d{4,5}/)\S*$")
_WITH_UNNAMED = re.compile(rf"([A-Za-z]{{0,20}})({UNNAMED.pattern})([A-Za-z]*)")
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "Th", "ft", "tt", "ti", "Qu", "tf", "ct", "st")
_BASES = "ACGTU"
_LAST_BASES, _FIRST_BASES = re.compile(rf"\b[{_BASES}]+$"), re.compile(rf"[{_BASES}]+\b")
_SUSPENDING = frozenset({"and", "or", "to", "versus", "vs"})  # "pre- and post-test"
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "al", "er", "ers", "ness", "ity", "able")


@cache
def _english() -> frozenset[str]:
    """TextBlob's two word lists, and two words of computational linguistics that they lack."""
    return frozenset([*spelling, *lexicon, "rule-based", "tagger"])


class Speller:
    """Knows how one paper spells its words, which settles most doubts better than a dictionary."""

    def __init__(self, lines: Sequence[Line]) -> None:
        unbroken = " ".join(
            below.text.partition(" ")[2] if above.text[-1] == "-" else below.text
            for above, below in pairwise([*lines[:1], *lines])
        )
        unbroken = " ".join(word for word in set(unbroken.lower().split()) if word[-1] != "-")
        words = set(_WORD.findall(unbroken))
        compounds = [word.split("-") for word in words if "-" in word]
        self._pairs = {pair for parts in compounds for pair in pairwise(parts)}
        self._words = words.union(*compounds)
        breaks = [parts for pair in pairwise(lines) if (parts := _break(*pair))]
        # Word processors seldom break words, so there a hyphen is nearly always the author's.
        self._breaks_words = sum(self.is_word(a + b) for a, b in breaks) > 0.3 * len(breaks)
        self._lines = lines

    @cached_property
    def _hyphens(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The words before which, and the endings after which, its language keeps a hyphen."""
        language = detect_language([line.text for line in self._lines])
        return listed("hyphens", "before", language), listed("hyphens", "after", language)

    def _closes_compounds(self, above: Line, below: Line) -> bool:
        """Whether the lines are in a language such as German, and no English title or abstract."""
        if is_literal() or not self._hyphens[0]:
            return False
        words = _LETTERS.findall(f"{above.text} {below.text}".lower())
        return sum(word in _english() for word in words) < 0.75 * len(words)

    def _is_suspended(self, above: Line, below: Line) -> bool:
        """As in "Tausch- und Marktwirtschaft", but not in "Kür-" and "bis"."""
        parts = _break(above, below)
        if not parts or not self._closes_compounds(above, below):
            return False
        return parts[1] in self._hyphens[0] and "".join(parts) not in self._words

    def join(self, lines: Iterable[Line]) -> tuple[str, tuple[tuple[int, int], ...]]:
        """The lines as one text, and the spans in it that are raised."""
        parts: list[str] = []
        last = None
        for line in lines:
            if last:
                if self._is_suspended(last, line):
                    parts.append(" ")
                elif self._is_soft_hyphen(last, line):
                    parts[-1] = parts[-1][:-1]
                elif _needs_space(last, line):
                    parts.append(" ")
            parts.append(line.marked)
            last = line
        marked = UNNAMED.sub(lambda match: tex_character(match[0]), "".join(parts))
        return _unmark(marked.replace(LOWER + RAISE, "").replace(f"{LOWER} {RAISE}", " "))

    def text(self, lines: Iterable[Line]) -> str:
        return self.join(lines)[0]

    def is_word(self, word: str) -> bool:
        if word in self._words or word in _english():
            return True
        stems = (word[: -len(ending)] for ending in _ENDINGS if word.endswith(ending))
        return any(len(s) > 3 and (s in self._words or s in _english()) for s in stems)

    def _is_soft_hyphen(self, above: Line, below: Line) -> bool:
        parts = _break(above, below)
        if not parts:
            return False
        head, tail = parts
        if _OPEN_ADDRESS.search(above.text):
            return len(tail) > 2 and self.is_word(head + tail) and not self.is_word(tail)
        if _is_in_sequence(above.text[:-1], below.text):
            return True
        if parts in self._pairs:
            return False
        if head + tail in self._words:
            return True
        if below.text[0].isupper() and not (above.text[-12:] + below.text[:2]).isupper():
            return False
        if self._closes_compounds(above, below) and above.text[-2].islower():
            is_adjective = above.text[-len(head) - 1].islower() and head.endswith(self._hyphens[1])
            return not (is_adjective and len(head) > 4 and len(tail) > 5)
        if (
            not self._breaks_words
            or len(head) < 2
            or above.text[-2].isupper() > below.text[0].isupper()
        ):
            return False
        if head in COMPOUND_OPENERS and len(tail) > 3 and self.is_word(tail):
            return False
        if self.is_word(head + tail):
            return True
        if f"{head}-{tail}" in _english() or tail in _SUSPENDING or tail in COMPOUND_ENDINGS:
            return False
        doubled = head[-1] == tail[0] and tail[0] in "aeiou"  # "co-occur"
        if (doubled or below.text[len(tail) :].startswith("-")) and self.is_word(tail):
            return False
        if head in CLOSED_PREFIXES:
            return True
        whole_words = len(head) > 2 and len(tail) > 2 and tail not in _ENDINGS
        return not (whole_words and self.is_word(head) and self.is_word(tail))


def restore_ligatures(lines: Sequence[Line]) -> None:
    """Take each unnamed glyph for the ligature that makes words of the letters around it."""
    unnamed = [line for line in lines if UNNAMED.search(line.text)]
    settings: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for line in unnamed:
        for before, glyph, after in _WITH_UNNAMED.findall(line.text):
            if (before or after) and glyph != UNKNOWN:
                settings[glyph].add((before.lower(), after.lower()))
    if not settings:
        return
    is_word = Speller(lines).is_word
    ligatures = {}
    for glyph, within in settings.items():
        votes = {x: sum(is_word(a + x.lower() + b) for a, b in within) for x in _LIGATURES}
        best = max(votes, key=votes.__getitem__)
        if votes[best] > 0.25 * len(within):
            ligatures[ord(glyph)] = best
    for line in unnamed:
        line.text, line.marked = line.text.translate(ligatures), line.marked.translate(ligatures)
        for word in line.words:
            word.text = word.text.translate(ligatures)


def _break(above: Line, below: Line) -> tuple[str, str] | None:
    """The letters on either side of a hyphen that ends a line."""
    if above.marked[-1] != "-":
        return None
    head, tail = _BEFORE_HYPHEN.search(above.text[-40:]), _LETTERS.match(below.text)
    return (head[0].lower(), tail[0].lower()) if head and tail else None


def _needs_space(above: Line, below: Line) -> bool:
    end, first = above.text[-1], below.text.partition(" ")[0]
    if (UNSPACED_SIGN.match(end) or UNSPACED_SIGN.match(first)) and not is_literal():
        return False
    if end in "-–—/" and above.text[-2:-1] != " ":
        return (
            end == "-"
            and first in _SUSPENDING
            and not above.text[-40:].rpartition(" ")[2].count("-") > 1
        )
    if _OPEN_ADDRESS.search(above.text[-200:]):
        rest_of_address = bool(re.search(r"[/_]|\w\.\w|^[a-z]*\d", first)) and not first.startswith(
            ("http", "(")
        )
        return not (rest_of_address and (end in "._:=" or first[0] in "./"))
    return first[0] != "—" and not _is_in_sequence(above.text, below.text)


def _is_in_sequence(above: str, below: str) -> bool:
    """A run of nucleotides is broken anywhere, with or without a hyphen."""
    if above[-1:] not in _BASES or below[0] not in _BASES:
        return False
    head, tail = _LAST_BASES.search(above[-80:]), _FIRST_BASES.match(below)
    return bool(head and tail and len(head[0] + tail[0]) > 12)


def _unmark(marked: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    text, *rest = marked.split(RAISE)
    parts, spans, length = [text], [], len(text)
    for piece in rest:
        raised, _, after = piece.partition(LOWER)
        if raised:
            spans.append((length, length + len(raised)))
        parts += [raised, after]
        length += len(raised) + len(after)
    return "".join(parts), tuple(spans)
