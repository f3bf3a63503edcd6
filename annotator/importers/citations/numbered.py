"""Finding citations by number or key: [3–6], (3), raised, and [Lee99]."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from string import ascii_lowercase

from annotator.domain.language import HAN, citing
from annotator.domain.paper import Reference
from annotator.importers.citations.names import fold
from annotator.importers.draft import Block, Mark
from annotator.importers.lexicon import UNITS
from annotator.importers.spans import Span

DASH = r"(?:[-‐‑‒–—−~⁻]|--)"
_PARTS = r"(?:[a-z](?:[,–-] ?[a-z](?![a-z.]))*+)?"  # chemists list several works under one number
# "3", "3a,b", "3–6", the "3]–[6" of IEEE, and the "3⇓⇓–6" of sites that link each number.
MEMBER = re.compile(rf"(\d{{1,4}}){_PARTS}(?:[\])]?[ ⇓]*+{DASH}[ ⇓]*+[\[(]?(\d{{1,4}}))?")
LONGEST_RANGE = 200

_STARS = "[•*∗▪■]{0,2}"  # reviews mark the works that they recommend
_ITEM = rf"\d{{1,4}}(?![i-z]){_PARTS}{_STARS}(?: ?{DASH} ?\d{{1,4}}{_STARS})?"
_LIST = rf"(?P<list>{_ITEM}(?:(?: ?[,;] ?|,? (?:and|&) ){_ITEM})*+)"
_CUE = (
    r"(?:[^\[\]()\d]{0,30}?\b"
    rf"(?i:e\.g|i\.e|cf|in|refs?|example|reviews?"
    rf"|(?!s\.){citing('see')}|{citing('quoted_in')})[.,:]* )?"
)
_PAGES = re.compile(r"\(pp?\.? ?[\d–, -]{1,20}\)")
_PLACE = (
    r"(?:(?:[,:;] ?| )(?:(?i:pp?|pages?|ch|chap|chapter|sec|sect|section|fig|figure|table|eq|thm"
    r"|theorem|lemma|prop|proposition|cor|corollary|def|definition|appendix|and references|among"
    r"|for (?:an? |more |recent |further )*(?:reviews?|details|overview|survey|discussion|example))"
    rf"\b|(?i:{citing('pages')})(?= ?\d)|§)"
    rf"(?:[^\[\]();]|\(\w{{1,4}}\)){{0,40}}| ?{_PAGES.pattern})?"
)
_CLAUSE = re.compile(rf" ?{_CUE}{_LIST}{_PLACE} ?")
_POINTER = re.compile(r" ?(?:see )?(?:(?i:suppl\S+ |SI )?(?i:fig|tab|appendix|eq)|[A-Z]{3,}s?$)")
_SQUARE = re.compile(rf"\[(?P<ends>\d{{1,4}}\] ?{DASH} ?\[\d{{1,4}})\]|\[{_CLAUSE.pattern}\]")
_ROUND = re.compile(rf"\({_CLAUSE.pattern}\)")
_SQUARE_CLAUSES = re.compile(r"\[[^\[\];]{1,80};[^\[\]]{1,160}\]")
_ROUND_CLAUSES = re.compile(r"\([^();]{1,80};[^()]{1,160}\)")
_SPELLED = re.compile(rf"\b[Rr]ef(?:erence)?s?\.? ?{_LIST}(?![\w%]|\.\d)")
# What is left of a superscript in plain text: "as before.12,13 However".
_GLUED = re.compile(
    r"(?:(?<=[a-z]{2}[.,;:])|(?<=[)”%][.,])|(?<=[a-z]{4})|(?<=[A-Z]{2}[.,]))"
    rf"(?P<list>\d{{1,3}}(?:(?:,|{DASH})\d{{1,3}})*+)(?= |[.,;:)](?!\d)|$)"
)
# Some medical journals part raised numbers by a space alone, and give pages as in "3(p12)".
_RAISED_ITEM = rf"{_ITEM}(?:{_PAGES.pattern})?"
_RAISED_LIST = re.compile(
    rf"[,.]? ?[\[(]?(?P<list>{_RAISED_ITEM}(?:(?: ?[,;] ?|,? (?:and|&) | ){_RAISED_ITEM})*+)"
    r"[\])]?[,.;]?"
)
RAISED_CHARACTERS = re.compile("[⁰¹²³⁴-⁹]+(?:[,˒⁻–-] ?[⁰¹²³⁴-⁹]+)*")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹˒", "0123456789,")
_NUMBER_LABEL = re.compile(r"\d{1,4}[a-z]?")
_KEYS = re.compile(r"\[([^\[\]]{2,200})\]")
_KEY = re.compile(r"[^,;\s][^,;]*")

_MATHS_BEFORE = re.compile(rf"(?:[=∈⊂⊆×<>≤≥] ?|(?<![\w'’-])[^\W\d{HAN}][_\d]?|_[^\W{HAN}]+)$")
_INTERVAL_BEFORE = re.compile(r"\b(?:(?:the|an|in|unit) (?:interval|range)(?: of)?|CI|IQR):? $")
_VALUE_BEFORE = re.compile(r"(?:\b(?:was|were|of|vs\.?|median|mean)|[,:;=(]) ?(\d+(?:\.\d+)?)%? $")
_OTHER_NUMBERING = re.compile(
    r"\b(?i:eqs?|eqns?|equations?|formulae?|inequality|step|example|fig|figure|table)\.? ?"
    r"(?:[(\[]\d+[a-z]?[)\]](?:,|,? and|,? or| to| ?[–-]) ?)*$"
)
_OPENS_ITEM = re.compile(r"(?:^|(?<!\bal)[:;,.] |\b(?:and|or|are|namely|include|including) )$")
_NUMBERED_THING = re.compile(r"\b(?i:fig\.|figure|table|type|phase|stage|grade) \d$")
_BASE = re.compile(r"(?:[A-Z]-(?=\d))?[\w.'’]*$")  # the 19 of "COVID-19" is no number

Style = Callable[[Block], Iterator[tuple[Span, Span]]]  # a list of numbers, and it with brackets


def numbering(references: Sequence[Reference]) -> dict[int, str]:
    """Each reference's id by the number that the list prints; empty if it prints none."""
    labelled = [each for each in references if _NUMBER_LABEL.fullmatch(each.label)]
    # A supplement's list may start from 1 again, and then the first list is the one meant.
    # Of "2a" and "2b" too, the first stands for the number.
    numbers = {int(each.label.rstrip(ascii_lowercase)): each.id for each in reversed(labelled)}
    return numbers if 2 * len(labelled) > len(references) else {}


def numbers_of(member: re.Match[str]) -> range:
    """Empty for what cannot be a range of references. "123–5" is 123 to 125."""
    first, last = member[1], member[2] or member[1]
    if len(last) < len(first):
        last = first[: -len(last)] + last
    fits = int(first) > 0 and int(last) - int(first) <= LONGEST_RANGE
    return range(int(first), int(last) + 1) if fits else range(0)


def find_numbered(
    blocks: Sequence[Block], numbers: Mapping[int, str], style: Style
) -> list[list[Mark]]:
    """The citations of each block in one style. A number just past the list stays unresolved."""
    highest = max(numbers, default=999)
    limit = highest + max(10, highest // 2) if style is square else highest
    return [
        [mark for spans in style(block) for mark in _marks(block.text, *spans, numbers, limit)]
        for block in blocks
    ]


def _marks(
    text: str, inner: Span, outer: Span, numbers: Mapping[int, str], limit: int
) -> list[Mark]:
    listed = _PAGES.sub(lambda pages: "." * len(pages[0]), _lowered(text, inner))
    members = [(each.span(), numbers_of(each)) for each in MEMBER.finditer(listed)]
    longest = max(len(numbers), 20)
    if not all(cited and cited[-1] <= limit and len(cited) <= longest for _, cited in members):
        return []
    alone = len(members) == 1
    return [
        Mark(
            *(outer if alone else (inner[0] + start, inner[0] + end)),
            tuple(numbers.get(number, "") for number in cited),
        )
        for (start, end), cited in members
    ]


def _lowered(text: str, span: Span) -> str:
    return text[span[0] : span[1]].translate(_LOWERED)


def _before(pattern: re.Pattern[str], text: str, position: int) -> bool:
    return bool(pattern.search(text, max(0, position - 40), position))


def square(block: Block) -> Iterator[tuple[Span, Span]]:
    text = block.text
    for match in _SQUARE.finditer(text):
        if not _is_maths(text, match):
            yield match.span("ends" if match["ends"] else "list"), match.span()
    yield from _in_clauses(text, _SQUARE_CLAUSES, _SQUARE)


def _in_clauses(
    text: str, brackets: re.Pattern[str], plain: re.Pattern[str]
) -> Iterator[tuple[Span, Span]]:
    """Brackets with several parts, as in "[3, p. 4; reviewed in 5]" and "(Fig. 2; 3, 4)"."""
    for bracket in brackets.finditer(text):
        if plain.fullmatch(bracket[0]) or _before(_MATHS_BEFORE, text, bracket.start()):
            continue
        start, lists = bracket.start() + 1, []
        for clause in bracket[0][1:-1].split(";"):
            if match := _CLAUSE.fullmatch(text, start, start + len(clause)):
                lists.append(match.span("list"))
            elif not _POINTER.match(clause) or clause.strip() == "IQR":
                break
            start += len(clause) + 1
        else:
            yield from zip(lists, lists, strict=True)


def round_brackets(block: Block) -> Iterator[tuple[Span, Span]]:
    text = block.text
    next_item = 1  # of an enumeration: "(1) to count, and (2) to compare"
    for match in _ROUND.finditer(text):
        start, end = match.span()
        if match["list"] == str(next_item) and re.match(r" \w", text[end : end + 2]):
            later = text.find(f"({next_item + 1}) ", end, end + 600)
            if _before(_OPENS_ITEM, text, start) or (
                next_item == 1 and later > 0 and _before(_OPENS_ITEM, text, later)
            ):
                next_item += 1
                continue
        # "Ru(2)" and "3.25(4)" are attached; "shown(4)" has only lost its space.
        apart = re.search(r"(?: |[a-z]{4}|[a-z]\.)$", text[max(0, start - 4) : start])
        if apart and not _before(_OTHER_NUMBERING, text, start) and not _is_maths(text, match):
            yield match.span("list"), match.span()
    yield from _in_clauses(text, _ROUND_CLAUSES, _ROUND)


def _is_maths(text: str, bracket: re.Match[str]) -> bool:
    """Such as "x[2]", "calix[4]arene", "the range [1, 5]" and "was 12 [9–15] days"."""
    start, end = bracket.span()
    fused = text[start - 1 : start].isalpha() and re.match(r"[a-z]{3}", text[end : end + 3])
    if fused or _before(_MATHS_BEFORE, text, start):
        return True
    bounds = [int(number) for number in re.findall(r"\d+", bracket.group())]
    if len(bounds) != 2:
        return False
    value = _VALUE_BEFORE.search(text, max(0, start - 20), start)
    return _before(_INTERVAL_BEFORE, text, start) or bool(
        value and bounds[0] <= float(value[1]) <= bounds[1]
    )


def raised(block: Block) -> Iterator[tuple[Span, Span]]:
    text = block.text
    spans = sorted([*block.raised, *(each.span() for each in RAISED_CHARACTERS.finditer(text))])
    for start, end in _joined(text, spans):
        match = _RAISED_LIST.fullmatch(_lowered(text, (start, end)))
        if match and not _is_notation(text, start, end, match["list"]):
            span = (start + match.start("list"), start + match.end("list"))
            yield span, span


def _joined(text: str, spans: list[Span]) -> list[Span]:
    """Commas and dashes between raised numbers often stay on the line."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and re.fullmatch(rf" ?(?:,|{DASH})? ?", text[joined[-1][1] : start]):
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _is_notation(text: str, start: int, end: int, numbers: str) -> bool:
    """Powers, isotopes and the like."""
    before, after = text[max(0, start - 20) : start], text[end : end + 4]
    if not before or before.endswith(("⁻", "−", "-", "(", "/")):
        return True
    element = re.match(r"[A-Z][a-z]?(?![a-z])", after.lstrip() if before[-1] == " " else after)
    if element and not before.rstrip().endswith("."):
        return True
    if not numbers.isdecimal() or _NUMBERED_THING.search(before):
        return False
    base = _BASE.search(before.rstrip()).group()  # type: ignore[union-attr]
    if re.fullmatch(r"(?:\d*x)?[\d.]*\d", base):
        return not re.fullmatch(r"(?:19|20)\d\d", base) and (
            base.endswith("10") or base == "2" or int(numbers) <= 3
        )
    if before.endswith((")", "]", "|")) and numbers == "2":
        inside = before[max(before.rfind("("), 0) :]
        return bool(re.search(r"[=+−*/|]| - ", inside))
    unit = base.lstrip("0123456789.")
    return numbers in ("2", "3") and (unit.lower() in UNITS or (len(unit) == 1 and unit.isalpha()))


def glued(block: Block) -> Iterator[tuple[Span, Span]]:
    for match in _GLUED.finditer(block.text):
        if not _before(_OTHER_NUMBERING, block.text, match.start()):
            yield match.span(), match.span()


def spelled(block: Block) -> Iterator[tuple[Span, Span]]:
    """Papers write "ref. 12" where a raised number would be misread."""
    for match in _SPELLED.finditer(block.text):
        yield match.span("list"), match.span("list")


def find_keyed(blocks: Sequence[Block], references: Sequence[Reference]) -> list[list[Mark]]:
    """Citations such as [Lee99, ABC+03], where the list labels its entries that way."""
    keyed = (each for each in references if not _NUMBER_LABEL.fullmatch(each.label))
    labels = {each.label: each.id for each in keyed if re.search(r"[^\W\d]", each.label)}
    folded = {fold(label): reference for label, reference in labels.items()}
    found: list[list[Mark]] = [[] for _ in blocks]
    for block, marks in zip(blocks, found, strict=True):
        for bracket in _KEYS.finditer(block.text) if labels else ():
            members = []
            for key in _KEY.finditer(block.text, *bracket.span(1)):
                written = key.group().rstrip()
                reference = labels.get(written) or folded.get(fold(written), "")
                if reference or re.fullmatch(r"[A-Z][A-Za-z]{1,5}\+?\d\d[a-z]?", written):
                    members.append(Mark(key.start(), key.start() + len(written), (reference,)))
            marks += (
                [Mark(*bracket.span(), members[0].references)] if len(members) == 1 else members
            )
    return found
