"""The citation map as SVG, after Figure 1 of Teufel, Siddharthan and Tidhar (2006).

The links that matter most get a card with their sentence, and the rest a name in a column, so
that the drawing stays about the shape of a slide. It uses no style sheet, script or font of its
own, and so looks the same in a page, in a browser and in a drawing program.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, log2

from lxml import etree

from annotator.domain.wording import counted
from annotator.exploring.citation_map import CitationMap, Link, count_stances, importance
from annotator.exploring.counts import SOURCE_TAGS, SOURCE_WORDS
from annotator.exploring.meanings import STANCES, Stance
from annotator.exploring.svg import Element, add, new_drawing
from annotator.exploring.typesetting import Span, excerpt, shorten, width, writable
from annotator.exploring.verdicts import Source
from annotator.exploring.works import short_name

Address = Callable[[Link], str]

_CARDS, _CARDS_IF_ALL = 10, 16

_WIDTH, _MARGIN, _MIDDLE = 1600, 36, 800
_CARD, _PADDING, _GAP = 520, 16, 12
_TEXT, _LEADING, _MOST_LINES = 16, 21, 4
_NODE, _LEGEND_ROW = 250, 28
_COLUMNS, _ROW, _NAME, _FAN = 7, 23, 14, 70

_INK, _QUIET, _PAPER, _BAND = "#1f2328", "#5a6069", "#ffffff", "#f4f3ef"
_COLOURS: dict[Stance, str] = {
    "contrastive": "#c8500a",
    "continuative": "#0f6cb0",
    "neutral": "#8b8f96",
}
# A link ends in a shape of its own at the cited work, so that colour is never the only sign.
_HEADS: dict[Stance, str] = {
    "contrastive": "M8 0h4v16H8z",
    "continuative": "M0 2l12 6-12 6z",
    "neutral": "M5 8a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
}
# Only a person's label on the citation itself is drawn solid.
_DASHES: dict[Source | None, str] = {"zone": "2 3", "model": "6 4", None: "6 4"}


@dataclass(frozen=True)
class _Card:
    link: Link
    lines: list[Span]

    @property
    def height(self) -> int:
        return 44 + _LEADING * len(self.lines)


@dataclass(frozen=True)
class _Side:
    """The works that the paper cites, or the papers that cite it."""

    left: list[_Card]
    right: list[_Card]
    columns: list[list[Link]]
    incoming: bool

    @property
    def cards_height(self) -> int:
        return max(map(_stacked, (self.left, self.right)))

    @property
    def names_height(self) -> int:
        return _FAN + _ROW * len(self.columns[0]) if self.columns else 0


def _stacked(cards: Sequence[_Card]) -> int:
    return sum(card.height + _GAP for card in cards)


def _key_links(citations: CitationMap, most: int) -> set[int]:
    """Each direction and stance takes its turn. Neutral links get what room is left, and after
    them come links whose sentence another already shows."""
    turns, shown = {}, set[tuple[str, str]]()
    for links in (citations.cited_by, citations.cites):
        for stance in STANCES:
            alike = sorted((each for each in links if each.stance == stance), key=importance)
            before = len(shown)
            for each in alike:
                sentence = (each.citing, each.best.quote.sentence)
                turn = len(shown) - before
                turns[id(each)] = (sentence in shown, stance == "neutral", turn, importance(each))
                shown.add(sentence)
    return set(sorted(turns, key=lambda each: turns[each])[:most])


def _side(links: Sequence[Link], key: set[int], *, incoming: bool) -> _Side:
    cards = []
    for stance in ("contrastive", "neutral", "continuative"):
        for each in (each for each in links if each.stance == stance and id(each) in key):
            quote, room = each.best.quote, _CARD - 2 * _PADDING - 22
            lines = excerpt(quote.text, _TEXT, room, _MOST_LINES, (quote.start, quote.end))
            cards.append(_Card(each, lines))
    cut = min(
        range(len(cards) + 1), key=lambda at: max(_stacked(cards[:at]), _stacked(cards[at:]) + 1)
    )
    rest = sorted(
        (each for each in links if id(each) not in key),
        key=lambda each: (STANCES.index(each.stance), each.name.casefold()),
    )
    rows = ceil(len(rest) / _COLUMNS) or 1
    columns = [rest[start : start + rows] for start in range(0, len(rest), rows)]
    return _Side(cards[:cut], cards[cut:], columns, incoming)


class _Drawing:
    def __init__(self, address: Address | None) -> None:
        self.address = address
        self.root = new_drawing()
        self.title = add(self.root, "title")
        definitions = add(self.root, "defs")
        for stance, shape in _HEADS.items():
            box = {"markerWidth": 12, "markerHeight": 16, "refX": 11, "refY": 8, "orient": "auto"}
            marker = add(
                definitions, "marker", None, id=stance, markerUnits="userSpaceOnUse", **box
            )
            add(marker, "path", d=shape, fill=_COLOURS[stance])
        self.back, self.lines = add(self.root, "g"), add(self.root, "g", fill="none")
        self.front = add(self.root, "g", fill=_INK, font_size=_TEXT)

    def line(
        self,
        path: str,
        stance: Stance,
        source: Source | None,
        *,
        weight: float = 2.0,
        head: bool = True,
    ) -> None:
        add(
            self.lines,
            "path",
            d=path,
            stroke=_COLOURS[stance],
            stroke_width=weight,
            stroke_dasharray=_DASHES.get(source),
            marker_end=f"url(#{stance})" if head else None,
        )

    def node(self, link: Link) -> Element:
        source = link.best.source or "unlabelled"
        tag, href = ("a", self.address(link)) if self.address else ("g", None)
        node = add(self.front, tag, href=href, class_=f"link {link.stance} {source}")
        add(node, "title", f"{link.other.text}\u2003{_basis(link)}: “{link.best.quote.text}”")
        return node

    def heading(self, text: str, y: float) -> None:
        add(self.front, "text", text, x=_MARGIN, y=y, font_size=19, font_weight="bold")

    def cards(self, side: _Side, top: float, height: float, centre: Span) -> None:
        """`centre` is the top and bottom of the paper's own box."""
        for cards, sign in ((side.left, -1), (side.right, 1)):
            y = top + (height - _stacked(cards) + _GAP) / 2
            edge = _MIDDLE + sign * (_MIDDLE - _MARGIN - _CARD)
            for number, card in enumerate(cards):
                self.card(card, edge - _CARD if sign < 0 else edge, y)
                share, level = (number + 0.5) / len(cards), y + card.height / 2
                if side.incoming:
                    x = _MIDDLE + sign * share * (_NODE / 2 - 14)
                    path = f"M{edge} {level}C{x:.0f} {level} {x:.0f} {level} "
                    path += f"{x:.0f} {centre[0] - 5}"
                else:
                    x = _MIDDLE + sign * _NODE / 2
                    start = centre[0] + 10 + share * (centre[1] - centre[0] - 20)
                    bend = (x + edge) / 2
                    path = f"M{x} {start:.0f}C{bend} {start:.0f} {bend} {level} "
                    path += f"{edge - sign * 17} {level}H{edge - sign * 5}"
                link = card.link
                weight = (1.2 if link.stance == "neutral" else 2) + log2(len(link.mentions)) * 0.6
                self.line(path, link.stance, link.best.source, weight=min(weight, 4.5))
                y += card.height + _GAP

    def card(self, card: _Card, x: float, y: float) -> None:
        link, quote = card.link, card.link.best.quote
        node, colour = self.node(link), _COLOURS[link.stance]
        box = {"x": x, "y": y, "width": _CARD, "height": card.height, "rx": 8}
        add(node, "rect", None, fill=_PAPER, **box)
        look = (
            {"fill": "none", "stroke_dasharray": dashes}
            if (dashes := _DASHES.get(link.best.source))
            else {"fill": colour, "fill_opacity": "0.07"}
        )
        add(node, "rect", None, stroke=colour, stroke_width=1.3, **box, **look)
        times = [f"{len(link.mentions)}×"] if len(link.mentions) > 1 else []
        note = " · ".join([_basis(link), *times])
        note = shorten(note, 13, _CARD / 2)
        room = _CARD - 3 * _PADDING - width(note, 13)
        name = shorten(link.numbered_name + "*" * link.is_self, 17, room, bold=True)
        ink = _INK if link.stance == "neutral" else colour
        left, right = x + _PADDING, x + _CARD - _PADDING
        add(node, "text", name, x=left, y=y + 26, font_size=17, font_weight="bold", fill=ink)
        add(node, "text", note, x=right, y=y + 25, font_size=13, text_anchor="end", fill=_QUIET)
        for number, (start, end) in enumerate(card.lines):
            first, last = (min(max(edge, start), end) for edge in (quote.start, quote.end))
            opening = "…" if number == 0 and start else ""
            closing = "…" if number == len(card.lines) - 1 and end < len(quote.text) else ""
            before, level = opening + quote.text[start:first], y + 50 + number * _LEADING
            line = add(node, "text", before, x=left, y=level)
            marked = add(line, "tspan", quote.text[first:last], fill=ink)
            marked.tail = writable(quote.text[last:end] + closing)

    def names(self, side: _Side, top: float, cards_edge: float, centre: Span) -> None:
        """Columns of names, each on a branch of one trunk that runs between the cards."""
        pitch = (_WIDTH - 2 * _MARGIN) / _COLUMNS
        rows_top = top if side.incoming else top + _FAN
        for number, column in enumerate(side.columns):
            offset = number - (len(side.columns) - 1) / 2
            x, trunk = _MIDDLE + offset * pitch - pitch / 2 + 4, _MIDDLE + offset * 3
            levels = [rows_top + (row + 0.5) * _ROW for row in range(len(column))]
            if side.incoming:
                root, near, far = centre[0], top + side.names_height - _FAN, levels[0]
            else:
                root, near, far = centre[1], rows_top, levels[-1]
            path = f"M{trunk} {root}V{cards_edge}C{trunk} {near:.0f} {x:.0f} {cards_edge:.0f} "
            path += f"{x:.0f} {near:.0f}V{far}"
            add(self.lines, "path", d=path, stroke="#b9bcc2", stroke_width=1)
            for link, y in zip(column, levels, strict=True):
                ends = (x + 26, x + 1) if side.incoming else (x, x + 26)
                weight = 1.2 if link.stance == "neutral" else 2.0
                path = f"M{ends[0]:.0f} {y}H{ends[1]:.0f}"
                self.line(path, link.stance, link.best.source, weight=weight)
                add(
                    self.node(link),
                    "text",
                    shorten(link.name + "*" * link.is_self, _NAME, pitch - 38),
                    x=x + 31,
                    y=y + 5,
                    font_size=_NAME,
                    font_style="italic" if link.best.source in _DASHES else None,
                    fill=_QUIET if link.stance == "neutral" else _COLOURS[link.stance],
                )

    def paper(self, name: str, title: str, lines: Sequence[Span], centre: Span) -> None:
        top, bottom = centre
        box = {"x": _MIDDLE - _NODE // 2, "y": top, "width": _NODE, "height": bottom - top}
        add(self.front, "rect", None, rx=12, fill="#22303f", **box)
        words = add(self.front, "g", fill="#fdfdfd", text_anchor="middle")
        size = next((each for each in (19, 17) if width(name, each, bold=True) < _NODE - 20), 15)
        name = shorten(name, size, _NODE - 20, bold=True)
        add(words, "text", name, x=_MIDDLE, y=top + 36, font_size=size, font_weight="bold")
        for number, (start, end) in enumerate(lines):
            more = "…" if number == len(lines) - 1 and end < len(title) else ""
            y = top + 62 + number * 20
            add(words, "text", title[start:end] + more, x=_MIDDLE, y=y, font_size=15)

    def legend(self, links: Sequence[Link], y: float) -> None:
        """A row for the kinds of link with their counts, and below it one for the kinds of line."""
        sources = [each.best.source for each in links]
        x = float(_MARGIN)
        for stance, count in count_stances(links).items():
            self.line(f"M{x:.0f} {y}h40", stance, "gold")
            x = self.caption(f"{stance.capitalize()}: {str(count) or 'none'}", x, y)
        x, y = float(_MARGIN), y + _LEGEND_ROW
        for source, words in SOURCE_WORDS.items():
            if source in sources:
                self.line(f"M{x:.0f} {y}h40", "neutral", source, head=False)
                x = self.caption(words.capitalize() + " by the model" * (source == "model"), x, y)
        if unlabelled := sources.count(None):
            self.line(f"M{x:.0f} {y}h40", "neutral", None)
            self.caption(f"Neither labelled nor guessed, and drawn as neutral: {unlabelled}", x, y)
        hint = "A link ends at the cited work. * marks a self-citation."
        look = {"font_size": 14, "fill": _QUIET, "text_anchor": "end"}
        add(self.front, "text", hint, x=_WIDTH - _MARGIN, y=y + 5, **look)

    def caption(self, text: str, x: float, y: float) -> float:
        """Name the legend's line that begins at `x`, and give the place of the next."""
        add(self.front, "text", text, x=x + 50, y=y + 5, font_size=15)
        return x + 80 + width(text, 15) * 1.1  # a wider font may stand in for Arial

    def finish(self, title: str, height: float) -> str:
        self.title.text = writable(title)
        self.back.insert(0, add(self.back, "rect", width=_WIDTH, height=height, fill=_PAPER))
        self.root.set("width", str(_WIDTH))
        self.root.set("height", f"{height:.0f}")
        self.root.set("viewBox", f"0 0 {_WIDTH} {height:.0f}")
        self.root.set("font-family", "Arial, Helvetica, 'Liberation Sans', sans-serif")
        return etree.tostring(self.root, encoding="unicode")


def _basis(link: Link) -> str:
    basis, source = link.best.basis, link.best.source
    return f"{basis.label} · {SOURCE_TAGS[source]}" if basis and source else "unlabelled"


def usual_cards(citations: CitationMap) -> int:
    return len(citations.links) if len(citations.links) <= _CARDS_IF_ALL else _CARDS


def draw_map(
    citations: CitationMap, cards: int | None = None, address: Address | None = None
) -> str:
    """`cards` links show their sentence. With `address`, each link leads there."""
    cards = usual_cards(citations) if cards is None else cards
    key, drawing = _key_links(citations, cards), _Drawing(address)
    above = _side(citations.cited_by, key, incoming=True)
    below = _side(citations.cites, key, incoming=False)
    name, title = short_name(citations.paper), citations.paper.title
    title_lines = excerpt(title, 15, _NODE - 36, 5) if citations.paper.authors else []
    box = 60 + 20 * len(title_lines)

    above_cards = 60 + above.names_height
    band = above_cards + above.cards_height + 12 if citations.cited_by else 0
    below_cards, room = band + 60, max(below.cards_height, box + _GAP)
    centre = (below_cards + (room - box) // 2, below_cards + (room + box) // 2)
    if citations.cited_by:
        add(drawing.back, "rect", width=_WIDTH, height=band, fill=_BAND)
        drawing.heading(f"Cited by {counted(len(citations.cited_by), 'paper')} of this corpus", 40)
        drawing.names(above, 60, above_cards, centre)
        drawing.cards(above, above_cards, above.cards_height, centre)
    drawing.heading(f"Cites {counted(len(citations.cites), 'work')}", band + 40)
    drawing.cards(below, below_cards, room, centre)
    drawing.names(below, below_cards + room, below_cards + room, centre)
    drawing.paper(name, title, title_lines, centre)
    bottom = below_cards + room + below.names_height
    drawing.legend(citations.links, bottom + 36)
    return drawing.finish(f"Citation map of {name}", bottom + _LEGEND_ROW + 68)
