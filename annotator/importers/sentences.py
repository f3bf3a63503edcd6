"""Finding sentence boundaries: NLTK's Punkt, with what it cannot know about scientific text.

Punkt is given its abbreviations and the paper's own use of capitals directly. Its trainer would
learn little more from one paper, and takes longer than reading the PDF.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktTrainer

from annotator.domain.language import HAN, listed
from annotator.importers.citations.names import CAPITAL
from annotator.importers.draft import Block
from annotator.importers.lexicon import Vocabulary, Words
from annotator.importers.spans import Cover, Span

# The flag that Punkt gives a word that it has seen in lower case within a sentence.
_LOWER_CASE_WITHIN = PunktTrainer("a word").get_params().ortho_context["word"]

_UNSPACED_STOPS = "".join(listed("sentences", "stops"))
_OPENING_MARKS = "([\"'`¿¡" + "".join(pair[0] for pair in listed("sentences", "quotation_marks"))
_BEFORE_CHINESE_STOP = re.compile(rf"[{HAN})\]）”%]")
_OPENS_CHINESE = re.compile(rf" ?[“《]?[{HAN}]")
_ORDINAL = re.compile(r"(?:\d{1,2}\.?[/–-])?\d{1,3}|[IVX]{1,5}")
# The family in "Vicia villosa Roth. (Fabaceae) grew"
_GLOSS = re.compile(r"\([^()\d]{2,60}\)(?:[,;.]| [a-z])")
_NOTE_SIGN = re.compile(
    rf"(?<=[^\W\d_]\.)\d{{1,3}}(?:[,–-]\d{{1,3}})*(?= {CAPITAL})|[*†‡⁰¹²³⁴-⁹①-⑳]+"
)
_BRACKET = re.compile(r"[()\[\]（）［］]")
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENING_MARKS)} ]{{0,6}}([^\s,;:)\]]{{0,40}})")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivx]{1,4}|[IVX]{1,4})")
_LABEL = re.compile(
    r"(?:Theorem|Lemma|Corollary|Proposition|Definition|Remark|Example|Assumption|Hypothesis|Step)"
    r" [A-Z]?\d{1,2}[\d.a-z]{0,5}(?: \([^()]{1,60}\))?|Proof"
)
_NUMBER_AS_SUBJECT = re.compile(r"\[[\d, –-]{1,20}\] (?!and |or )[a-z]")
_ELIDED = re.compile(rf"(\w{{1,6}})['’](?!{CAPITAL})")
_SOURCE = re.compile(r"\([^()]{4,80}\)[.,;]")  # of a quotation
_SYMBOL = re.compile(r"[^a-zß-ɏа-џ]")  # such as the Greek letter of "μm"
_SHORTENED = re.compile(r"[A-Z][a-z]{1,5}\.")
_PAGES = {each.lower() for each in listed("citations", "pages")}
_BEFORE_NAMES = {"", "by", "and", "thank", "from", "dr.", "prof."}
_LONGEST_ASIDE = 400  # a bracket that stays open for longer is probably a slip


@cache
def _stops(words: Words) -> re.Pattern[str]:
    """A stop with the brackets and quotation marks that close after it."""
    opening = {pair[0] for pair in words.quotation_marks}
    closing = {pair[-1] for pair in words.quotation_marks} | set("”’」』")
    # French sets a space before », but in German a » after a space opens the next sentence.
    apart, attached = (re.escape("".join(each)) for each in (closing - opening, closing))
    return re.compile(
        rf"""[.!?…．{_UNSPACED_STOPS}]"""
        rf"""(?: ?[)\]）{apart}]|["'»{attached}{_UNSPACED_STOPS}]| ''(?= |$))*+"""
    )


@cache
def _spaced_abbreviations(words: Words) -> re.Pattern[str]:
    """Such as "z. B." and "т. е."."""
    dotted = {each for each in words.own_abbreviations if "." in each} | {"e.g", "i.e"}
    forms = (re.escape(each).replace(r"\.", r"\. ?") for each in sorted(dotted, reverse=True))
    return re.compile(rf"(?<![\w.])(?:{'|'.join(forms)})(?=\.)", re.IGNORECASE)


class Splitter:
    """Splits the normalised paragraphs of one paper, once their citations are marked."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words = vocabulary.words
        self._parameters = PunktParameters()
        self._parameters.abbrev_types = set(self._words.abbreviations)
        self._punkt = PunktSentenceTokenizer(self._parameters)

    def split(self, block: Block) -> list[Span]:
        """Spans that hold all of the text but the spaces between them, and cut no citation."""
        text = block.text
        brackets = _bracket_pairs(text)
        spaced = [each.span() for each in _spaced_abbreviations(self._words).finditer(text)]
        closed_up = {end: text[start:end].replace(" ", "") for start, end in spaced}
        cited = [(mark.start, mark.end) for mark in block.marks]
        whole = Cover(cited + spaced + _asides(text, brackets))
        trailers = _trailers(block, brackets)
        named = {mark.start for mark in block.marks}
        spans, start = [], 0
        for stop in _stops(self._words).finditer(text):
            end = _after_trailers(text, stop.end(), trailers)
            if stop.start() < start or whole.overlaps(end, end) or end >= len(text):
                continue
            if _ends_chinese(text, stop, end) or (
                text[end] == " "
                and self._ends_sentence(text, start, stop, end + 1, named, closed_up)
            ):
                spans.append((start, end))
                start = end + (text[end] == " ")
        return [*spans, (start, len(text))]

    def _ends_sentence(
        self,
        text: str,
        start: int,
        stop: re.Match[str],
        after: int,
        named: set[int],
        closed_up: dict[int, str],
    ) -> bool:
        at = stop.start()
        before = text[max(start, at - 60) : at].split(" ")
        word = closed_up.get(at) or before[-1].lstrip(_OPENING_MARKS)
        previous = before[-2].lower().lstrip("(") if len(before) > 1 else ""
        is_own = word.lower() in self._words.own_abbreviations
        following = _NEXT_WORD.match(text, after)[1]  # type: ignore[index]
        if not following or text[after] in ".=<>≤≥±+×&%–—":
            return False
        if (len(before) == 1 and _ITEM_NUMBER.fullmatch(word)) or _LABEL.fullmatch(text, start, at):
            return False
        is_acronym = word.isupper() and word.isalpha()
        if word.lower() in self._words.inner_abbreviations and not is_acronym:
            # The Russian "см." is "see", but after a number it is centimetres.
            return is_own and previous.isdecimal() and self._opens(following)
        if word.istitle() and after not in named and _GLOSS.match(text, after):
            return False
        is_cited = not named.isdisjoint(range(after, after + 16))
        if len(stop.group()) > 1 and is_cited and _SOURCE.match(text, after):
            return False
        if (after in named and following[0].islower()) or _NUMBER_AS_SUBJECT.match(text, after):
            following = "Nn"  # "van Noord (1991) shows" and "[3] shows" open as names do
        if text[at] != "." or word.endswith(".") or before[-2:] == [".", ""]:
            return following[0].isupper()
        is_unit = len(word) == 1 and previous[-1:].isdigit() and not is_own
        is_ordinal = self._words.ordinal_stops and stop.group() == "." and _ORDINAL.fullmatch(word)
        if following[0].isupper():
            if is_ordinal:
                return self._number_ends(previous, following)
            if len(word) == 1 and word.isupper():
                return is_unit or self._letter_ends(previous, following)
            if (is_own or len(word) == 1) and self._opens(following):
                return True  # Punkt would take the "v." or "г." for an initial
            return is_unit or self._punkt_breaks(word, following)
        if is_ordinal or following in self._words.continuers or stop.group()[-1] != ".":
            return False
        if is_unit and word.isupper():  # "at 291 K. 2 ml", but "of 24 E. coli"
            return not following.islower()
        return self._is_whole_word(word, following)

    def _opens(self, word: str) -> bool:
        elided = _ELIDED.match(word)  # the "L’" of "L’idée"
        opener = f"{elided[1]}'" if elided else word
        return word[0].isupper() and opener.lower() in self._words.openers

    def _number_ends(self, previous: str, following: str) -> bool:
        """Whether it is "Tabelle 2." or "S. 12.", and no ordinal as in "im 14. Jahrhundert"."""
        if self._opens(following) or previous in self._words.lettered:
            return True
        if self._vocabulary.is_function_word(previous):
            return False
        pages = previous in _PAGES or previous[-1:].isdigit()
        return pages or self._vocabulary.is_ordinary(following)

    def _letter_ends(self, previous: str, following: str) -> bool:
        """Whether a capital with a full stop is a label, as in "vitamin D.", and no initial."""
        if re.match(r".\.", following):
            return False
        if previous in self._words.lettered or self._opens(following):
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
        elif len(word) == 1 and word.islower() and word not in self._words.abbreviations:
            return True  # a variable, which Punkt would take for an initial
        # Punkt would take the end of "miR-9-p" for an abbreviation.
        last = word if _DOTTED.fullmatch(word) or word.isalpha() else "word"
        return bool(self._punkt.text_contains_sentbreak(f"{last}. {following}"))

    def _is_shortened(self, token: str) -> bool:
        known = self._vocabulary.has_without_stop(token[:-1])
        word = token[:-1].lower()  # "Fig." and "Dr." open sentences too
        opener = word in self._words.openers or word in self._words.inner_abbreviations
        return bool(_SHORTENED.fullmatch(token)) and not known and not opener

    def _is_whole_word(self, word: str, following: str) -> bool:
        """Before a digit, symbol or small letter, only what is surely no abbreviation will do."""
        if word.lower() in self._words.abbreviations or _DOTTED.fullmatch(word):
            return False
        plain = following.isalpha() and following.islower() and not _SYMBOL.search(following)
        if not word[-1:].isalpha():
            return not (plain and word[-1:].isdigit() and len(following) > 2)
        if len(word) == 1:
            return False
        known = self._vocabulary.has_without_stop(word)
        if plain:
            return len(word) > 7 or (known and len(word) > 3)
        return known or len(word) > 5 or not word.isalpha() or word.isupper()


def _ends_chinese(text: str, stop: re.Match[str], end: int) -> bool:
    """Scientific Chinese often has the Latin full stop, with or without a space."""
    sign, at = stop.group()[0], stop.start()
    if sign in _UNSPACED_STOPS:
        # A quoted question may stand inside a sentence: “为什么？”的问题
        return sign not in "！？" or len(stop.group()) == 1 or text[end] not in "的，、；,"
    return bool(
        sign != "…"
        and at
        and _BEFORE_CHINESE_STOP.match(text, at - 1)
        and (_OPENS_CHINESE.match(text, end) or sign == "．")
    )


def _bracket_pairs(text: str) -> list[Span]:
    pairs, opened = [], []
    for bracket in _BRACKET.finditer(text):
        if bracket.group() in "([（［":
            opened.append(bracket.start())
        elif opened:
            pairs.append((opened.pop(), bracket.end()))
    return [(start, end) for start, end in pairs if end - start <= _LONGEST_ASIDE]


def _asides(text: str, brackets: list[Span]) -> list[Span]:
    """Brackets inside a sentence, as opposed to those that hold sentences of their own."""
    return [
        (start, end)
        for start, end in brackets
        if text[max(0, start - 2) : start].strip()[-1:] not in f".{_UNSPACED_STOPS}"
        or text[end - 2] not in f".?!{_UNSPACED_STOPS}"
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
        apart = text[position : position + 1] in ("", " ") or _OPENS_CHINESE.match(text, position)
        if apart and not (opens and position < len(text)):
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
