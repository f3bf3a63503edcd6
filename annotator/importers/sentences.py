"""Finding sentence boundaries: NLTK's Punkt, with what it cannot know about scientific text.

Punkt is given its abbreviations and the paper's own use of capitals directly. Its trainer would
learn little more from one paper, and takes longer than reading the PDF.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktTrainer

from annotator.importers.draft import Block
from annotator.importers.lexicon import (
    ABBREVIATIONS,
    CONTINUERS,
    INNER_ABBREVIATIONS,
    LETTERED,
    OPENERS,
    Vocabulary,
)
from annotator.importers.spans import Cover, Span

# The flag that Punkt gives a word that it has seen in lower case within a sentence.
_LOWER_CASE_WITHIN = PunktTrainer("a word").get_params().ortho_context["word"]

_STOP = re.compile(r"""[.!?…。](?: ?[)\]”’]|["'»]| ''(?= |$))*+""")
_NOTE_SIGN = re.compile(r"(?<=[^\W\d_]\.)\d{1,3}(?:[,–-]\d{1,3})*(?= [A-Z])|[*†‡⁰¹²³⁴-⁹]+")
_BRACKET = re.compile(r"[()\[\]]")
_NEXT_WORD = re.compile(r"""[(\[“‘"'`«¿¡ ]{0,6}([^\s,;:)\]]{0,40})""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivx]{1,4}|[IVX]{1,4})")
_LABEL = re.compile(
    r"(?:Theorem|Lemma|Corollary|Proposition|Definition|Remark|Example|Assumption|Hypothesis|Step)"
    r" [A-Z]?\d{1,2}[\d.a-z]{0,5}(?: \([^()]{1,60}\))?|Proof"
)
_NUMBER_AS_SUBJECT = re.compile(r"\[[\d, –-]{1,20}\] (?!and |or )[a-z]")
_SHORTENED = re.compile(r"[A-Z][a-z]{1,5}\.")
_OPENING_WORDS = OPENERS | INNER_ABBREVIATIONS  # "Fig." and "Dr." open sentences too
_BEFORE_NAMES = {"", "by", "and", "thank", "from", "dr.", "prof."}
_LONGEST_ASIDE = 400  # a bracket that stays open for longer is probably a slip


class Splitter:
    """Splits the normalised paragraphs of one paper, once their citations are marked."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._parameters = PunktParameters()
        self._parameters.abbrev_types = set(ABBREVIATIONS)
        self._punkt = PunktSentenceTokenizer(self._parameters)

    def split(self, block: Block) -> list[Span]:
        """Spans that hold all of the text but the spaces between them, and cut no citation."""
        text = block.text
        brackets = _bracket_pairs(text)
        whole = Cover([(mark.start, mark.end) for mark in block.marks] + _asides(text, brackets))
        trailers = _trailers(block, brackets)
        named = {mark.start for mark in block.marks}
        spans, start = [], 0
        for stop in _STOP.finditer(text):
            end = _after_trailers(text, stop.end(), trailers)
            if stop.start() < start or whole.overlaps(end, end) or end >= len(text):
                continue
            if stop.group()[0] == "。" or (
                text[end] == " " and self._ends_sentence(text, start, stop, end + 1, named)
            ):
                spans.append((start, end))
                start = end + (text[end] == " ")
        return [*spans, (start, len(text))]

    def _ends_sentence(
        self, text: str, start: int, stop: re.Match[str], after: int, named: set[int]
    ) -> bool:
        at = stop.start()
        before = text[max(start, at - 60) : at].split(" ")
        word = before[-1].lstrip("([“‘\"'")
        following = _NEXT_WORD.match(text, after)[1]  # type: ignore[index]
        if not following or text[after] in ".=<>≤≥±+×&%–—":
            return False
        if (len(before) == 1 and _ITEM_NUMBER.fullmatch(word)) or _LABEL.fullmatch(text, start, at):
            return False
        if word.lower() in INNER_ABBREVIATIONS and not (word.isupper() and word.isalpha()):
            return False
        if (after in named and following[0].islower()) or _NUMBER_AS_SUBJECT.match(text, after):
            following = "Nn"  # "van Noord (1991) shows" and "[3] shows" open as names do
        if text[at] != "." or word.endswith(".") or before[-2:] == [".", ""]:
            return following[0].isupper()
        is_unit = len(word) == 1 and len(before) > 1 and before[-2][-1:].isdigit()
        if following[0].isupper():
            previous = before[-2].lower().lstrip("(") if len(before) > 1 else ""
            if len(word) == 1 and word.isupper():
                return is_unit or self._letter_ends(previous, following)
            return is_unit or self._punkt_breaks(word, following)
        if following in CONTINUERS or stop.group()[-1] != ".":
            return False
        if is_unit and word.isupper():  # "at 291 K. 2 ml", but "of 24 E. coli"
            return not following.islower()
        return self._is_whole_word(word, following)

    def _letter_ends(self, previous: str, following: str) -> bool:
        """Whether a capital with a full stop is a label, as in "vitamin D.", and no initial."""
        if re.match(r".\.", following):
            return False
        if previous in LETTERED or following.lower() in OPENERS:
            return True
        return previous not in _BEFORE_NAMES and self._punkt_breaks("X", following)

    def _punkt_breaks(self, word: str, following: str) -> bool:
        if self._is_shortened(f"{word}.") and self._is_shortened(following):
            return False  # "Phys. Rev."
        if not word[-1:].isalpha() or (word.isupper() and word.isalpha() and len(word) > 1):
            return True  # "CO" and "NO" are not "Co." and "No."
        is_word = word.islower() and word != "al" and self._vocabulary.has_without_stop(word)
        if is_word and len(word) > 1 and following.isalpha() and following.istitle():
            return True  # "cat" and "no" are abbreviations only before a number or code
        if _DOTTED.fullmatch(word):
            self._parameters.abbrev_types.add(word.lower())
        following = following.rstrip(".")
        if self._vocabulary.is_ordinary(following):
            self._parameters.add_ortho_context(following.lower(), _LOWER_CASE_WITHIN)
        elif len(word) == 1 and word.islower() and word not in ABBREVIATIONS:
            return True  # a variable, which Punkt would take for an initial
        # Punkt would take the end of "miR-9-p" for an abbreviation.
        last = word if _DOTTED.fullmatch(word) or word.isalpha() else "word"
        return bool(self._punkt.text_contains_sentbreak(f"{last}. {following}"))

    def _is_shortened(self, token: str) -> bool:
        known = self._vocabulary.has_without_stop(token[:-1])
        opener = token[:-1].lower() in _OPENING_WORDS
        return bool(_SHORTENED.fullmatch(token)) and not known and not opener

    def _is_whole_word(self, word: str, following: str) -> bool:
        """Before a digit, symbol or small letter, only what is surely no abbreviation will do."""
        if word.lower() in ABBREVIATIONS or _DOTTED.fullmatch(word):
            return False
        plain = following.isascii() and following.isalpha() and following.islower()
        if not word[-1:].isalpha():
            return not (plain and word[-1:].isdigit() and len(following) > 2)
        if len(word) == 1:
            return False
        known = self._vocabulary.has_without_stop(word)
        if plain:
            return len(word) > 7 or (known and len(word) > 3)
        return known or len(word) > 5 or not word.isalpha() or word.isupper()


def _bracket_pairs(text: str) -> list[Span]:
    pairs, opened = [], []
    for bracket in _BRACKET.finditer(text):
        if bracket.group() in "([":
            opened.append(bracket.start())
        elif opened:
            pairs.append((opened.pop(), bracket.end()))
    return [(start, end) for start, end in pairs if end - start <= _LONGEST_ASIDE]


def _asides(text: str, brackets: list[Span]) -> list[Span]:
    """Brackets inside a sentence, as opposed to those that hold sentences of their own."""
    return [
        (start, end)
        for start, end in brackets
        if text[max(0, start - 2) : start].strip() not in ("", ".") or text[end - 2] not in ".?!"
    ]


def _trailers(block: Block, brackets: list[Span]) -> dict[int, tuple[int, bool]]:
    """What may follow a full stop and still belong to it: start -> (end, whether raised)."""
    text = block.text
    formal = [mark for mark in block.marks if mark.kind == "formal"]
    starts = sorted(mark.start for mark in formal)
    found = {mark.start: (mark.end, False) for mark in formal if not text[mark.start].isalpha()}
    for start, end in brackets:
        first = bisect_right(starts, start - 1)
        if first < len(starts) and starts[first] < min(end, start + 16):
            found[start] = (max(end, found.get(start, (0,))[0]), False)
    for start, end in block.raised:
        if not text[end : end + 1].isalpha():  # not an isotope, as in "13C"
            found[start] = (end, True)
    return found


def _after_trailers(text: str, end: int, trailers: dict[int, tuple[int, bool]]) -> int:
    """Where a sentence ends if citations or note signs after its full stop are its own."""
    if sign := _NOTE_SIGN.match(text, end):
        end = sign.end()
    for position, raised in _chain(text, end, trailers):
        # In "… fails. [3] shows why", the citation opens the next sentence.
        opens = text[end] == " " and not raised and not text[position + 1 : position + 2].isupper()
        if text[position : position + 1] in ("", " ") and not (opens and position < len(text)):
            end = position
    return end


def _chain(
    text: str, position: int, trailers: dict[int, tuple[int, bool]]
) -> Iterator[tuple[int, bool]]:
    for _ in range(50):
        gaps = (gap for gap in ("", " ", ",", ", ", "–", "-") if text.startswith(gap, position))
        start = next((position + len(gap) for gap in gaps if position + len(gap) in trailers), None)
        if start is None:
            return
        position, raised = trailers[start]
        yield position, raised
