"""Powers, indices, fractions and roots on one line of text, alike from every format."""

import re
from collections.abc import Iterable, Iterator

from annotator.domain.scripts import TO_LOWERED, TO_RAISED
from annotator.importers.draft import Block
from annotator.importers.literal import is_literal
from annotator.importers.normalise import with_changes
from annotator.importers.spans import Cover, merged

_SCRIPTS = {
    "^": str.maketrans("0123456789+-−∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻°"),
    "_": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_FACTOR = re.compile(r"√?(?:[\d.]+|[^\W\d]+(?:_\w+)?)[⁰¹²³⁴-⁹⁺⁻!′]*|\([^()]*\)")
_OPEN_END = re.compile(r"[/√∛∜_^][\w.]+$")
_FRACTION = re.compile(r"\d[\d.]*/")
_FIGURES = re.compile(r"(?:[\d+−–=() ,*∗†‡/·•-]|\.$)+")
# Endings of ordinals and abbreviations, and signs of notes, read well enough on the line.
_ENDING = re.compile(
    r"(?i:st|nd|rd|th|tm)|[eè]?re?s?|[eè]?mes?|lle|[oa]s?|e[rs]?|[a-h](?:, ?[a-h])+"
)


def script(words: str, sign: str) -> str:
    """A formula's power (`sign` is ^) or index (_): x², but x^n and x_(i+1)."""
    if all(ord(each) in _SCRIPTS[sign] or each in "*∗†‡′″°,⊙" for each in words):
        return words.translate(_SCRIPTS[sign])
    return sign + grouped(words.replace(" = ", "="))


def grouped(words: str) -> str:
    return f"({words})" if re.search(r"[ +/=−-]", words) else words


def fraction(above: str, below: str) -> str:
    return f"{grouped(above)}/{_factor(below)}"


def root(words: str, degree: str = "") -> str:
    return (_ROOTS.get(degree) or f"{script(degree, '^')}√") + _factor(words)


def _factor(words: str) -> str:
    """In brackets unless it is one thing, since 1/2π is not 1/(2π)."""
    if is_literal() or not words:
        return grouped(words)
    return words if _FACTOR.fullmatch(words) else f"({words})"


def gap(before: str, after: str) -> str:
    """The space that keeps two parts of a formula from reading as one, as in "2 1/2 x"."""
    mixed = before[-1:].isdecimal() and _FRACTION.match(after)
    runs_on = (
        after[:1].isalnum() and after[0] not in "⁰¹²³⁴⁵⁶⁷⁸⁹" and _OPEN_END.search(before[-40:])
    )
    return " " if (mixed or runs_on) and not is_literal() else ""


def row(parts: Iterable[str]) -> str:
    kept = [each for each in parts if each]
    return "".join(gap(*pair) + pair[1] for pair in zip(["", *kept], kept, strict=False))


def lowered(words: str) -> str:
    """A subscript in running text. Letters stay as they are: CO₂, but Vmax."""
    has_figure = any(map(str.isdecimal, words)) or words in ("+", "−", "=")
    return words.translate(TO_LOWERED) if has_figure and not is_literal() else words


def raised(words: str) -> str:
    """A superscript in running text: 10⁶ and 2^n, but 2nd."""
    core = words.strip()
    if is_literal() or not re.search(r"[\w+−–-]", core) or _ENDING.fullmatch(core):
        return words
    if _FIGURES.fullmatch(core):
        return words.translate(TO_RAISED)
    if core[0] in "[ºª⁰¹²³⁴⁵⁶⁷⁸⁹" or core.startswith("foot_"):  # GROBID's name for a note
        return words
    return words.replace(core, f"^{grouped(core)}")


def with_raised(block: Block) -> Block:
    """The block with its superscripts written as such, once its citations have been marked."""
    return with_changes(block, _raisings(block)) if block.raised else block


def _raisings(block: Block) -> Iterator[tuple[int, int, str]]:
    text, cited = block.text, Cover([(mark.start, mark.end) for mark in block.marks])
    for start, end in merged(block.raised, gap=1):
        words, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
        if cited.overlaps(start, end):
            # A citation is told by its span, unless it would lengthen a number.
            if before.isdecimal() and _FIGURES.fullmatch(words):
                yield start, end, raised(words)
        elif _FIGURES.fullmatch(words):
            # A number that stands alone is misread by nobody, and may only seem to be raised.
            if before.strip() or after.isalpha() or not words[0].isdecimal():
                yield start, end, raised(words)
        elif (before.isalnum() or before in (")", "]")) and not after.isalpha():
            yield start, end, raised(words)
