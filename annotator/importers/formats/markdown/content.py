"""Markdown's tokens as headings and passages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from typing import Any

from markdown_it.token import Token

from annotator.domain.paper import ParagraphKind
from annotator.importers import notation
from annotator.importers.byline import names_in
from annotator.importers.draft import FORMULA, Heading
from annotator.importers.headings import heading_kind
from annotator.importers.normalise import clean
from annotator.importers.passages import Cluster, Note, Passage, Piece, Raised
from annotator.importers.tex.typesetter import plain_formula

_TARGETS = {"fig": "Figure", "tbl": "Table", "tab": "Table", "eq": "Equation", "sec": "Section"}
_TARGET = re.compile(rf"({'|'.join(_TARGETS)})[:-][\w:-]+", re.IGNORECASE)
_CAPTION = re.compile(r"(Table)?: |(Figure|Fig\.|Table) S?\d+[.:]")
_BOLD_LINE = re.compile(r"(\*\*|__)([^*_\n]{3,70})(?<!\.)\1")  # a heading to whoever typed it
_FORMULAS = ("math_block", "math_block_label", "amsmath")


class Content:
    def __init__(self, text: str) -> None:
        self.items: list[Heading | Passage] = []
        self.bare: dict[int, str] = {}  # as typed, for each `@word` that may be no citation
        self._numbers: dict[str, int] = {}
        self._counts: Counter[str] = Counter()
        self._asides: list[Passage] = []
        self._notes: dict[str, list[Piece]] = defaultdict(list)  # filled where they are defined
        self._inline_notes: Mapping[int, Any] = {}
        self._in_references = False
        self._level = 1
        for label in re.findall(r"(?:\{#|\\label\{|label: )([\w:-]{1,100})", text):
            self._number(label)

    def read(self, tokens: Sequence[Token], found: Mapping[str, Any]) -> None:
        """`found` is what the parser gathered on its way."""
        self._inline_notes = found.get("footnotes", {}).get("list", {})
        opened: list[Token] = []
        rows: list[list[str]] = []
        for token in tokens:
            if token.nesting > 0:
                opened.append(token)
            elif token.nesting < 0:
                opened.pop()
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline" and opened[-1].tag in ("td", "th"):
                rows[-1].append(self._words(token))
            elif token.type == "table_close":
                self.items.append(Passage(["\n".join(map(" | ".join, rows))], "table"))
                rows = []
            elif token.type == "inline" and opened[-1].type == "heading_open":
                self._level = int(opened[-1].tag[1])
                self._heading(token, self._level)
            elif token.type == "inline" and len(opened) == 1 and self._is_bold_heading(token):
                self._heading(token, self._level + 1)
            elif token.type == "inline":
                self._paragraph(token, opened)
            elif token.type in _FORMULAS:
                self.items.append(Passage([plain_formula(token.content)], "formula"))
            elif token.type in ("fence", "code_block") and not token.info.startswith("{"):
                self.items.append(Passage([token.content], "example"))
            elif token.type == "html_block":
                self._html(token.content)

    def _heading(self, token: Token, level: int) -> None:
        title = self._words(token).rstrip(":")
        self.items.append(Heading(title, level))
        self._in_references = heading_kind(title) == "references"

    def _is_bold_heading(self, token: Token) -> bool:
        bold = _BOLD_LINE.fullmatch(token.content)
        if not bold or _CAPTION.match(bold[2]):
            return False
        return len(self.items) > 2 or not names_in(bold[2])

    def _paragraph(self, token: Token, opened: Sequence[Token]) -> None:
        pieces = list(self._pieces(token.children or ()))
        kind: ParagraphKind = "text"
        if note := next((each for each in opened if each.type.startswith("footnote")), None):
            kind = "footnote"
            # Marks within a note are left out, or a note could hold itself.
            self._notes[note.meta["label"]] += [x for x in pieces if not isinstance(x, Note)] + [
                " "
            ]
        elif _CAPTION.match(token.content.lstrip("*_")):
            kind = "caption"
        elif token.content.startswith(("|", "+--", "+==", "\\begin{")):
            kind = "table"
        if self._in_references and len(opened) > 1 and opened[-2].type == "list_item_open":
            pieces.insert(0, self._entry_number(opened[-2]))
        if any(not isinstance(each, str) or each.strip() not in ("", FORMULA) for each in pieces):
            self.items.append(Passage(pieces, kind))
        self.items += self._asides
        self._asides = []

    def _entry_number(self, item: Token) -> str:
        """Markdown counts a list's items itself, whichever numbers were typed."""
        self._counts["entries"] += 1
        return f"{max(int(item.info), self._counts['entries'])}. " if item.info else ""

    def _html(self, source: str) -> None:
        source = re.sub(r"(?is)<(script|style|video)\b.*?(</\1>|\Z)|<!--.*?(-->|\Z)", "", source)
        words = clean(unescape(re.sub(r"<[^<>]*>", " ", source)))
        if heading := re.match(r"\s*<h([1-6])\b", source):
            self.items.append(Heading(words, int(heading[1])))
        elif re.match(r"\s*<(table|figure|img|figcaption)", source):
            self.items.append(Passage([words], "table" if "<table" in source else "caption"))
        else:
            self.items.append(Passage([words]))

    def _words(self, token: Token) -> str:
        pieces = self._pieces(token.children or ())
        words = (notation.raised(x.text) if isinstance(x, Raised) else x for x in pieces)
        return clean("".join(each for each in words if isinstance(each, str)))

    def _pieces(self, tokens: Sequence[Token]) -> Iterator[Piece]:
        raised = sunk = struck = False
        before = ""
        for token in tokens:
            if token.type in ("s_open", "s_close"):
                struck = token.type == "s_open"
            elif token.type == "html_inline" and token.content.lower() in ("<sup>", "</sup>"):
                raised = "/" not in token.content
            elif token.type == "html_inline" and token.content.lower() in ("<sub>", "</sub>"):
                sunk = "/" not in token.content
            elif not struck:
                piece = self._piece(token, before)
                piece = notation.lowered(piece) if sunk and isinstance(piece, str) else piece
                before = piece if isinstance(piece, str) and piece.strip() else before
                yield Raised(piece) if raised and isinstance(piece, str) else piece

    def _piece(self, token: Token, before: str) -> Piece:
        match token.type:
            case "text":
                return re.sub(
                    r"(?<!-)---?(?!-)", lambda dash: "–—"[len(dash[0]) - 2], token.content
                )
            case "code_inline":
                return token.content
            case "softbreak" | "hardbreak":
                return "\n"
            case "html_inline":
                return "\n" if token.content.lower().startswith("<br") else ""
            case "raised":
                return Raised(token.content)
            case "math_inline":
                return plain_formula(token.content)
            case "math_inline_double":
                self._asides.append(Passage([plain_formula(token.content)], "formula"))
                return FORMULA
            case "image" if len(token.content.split()) > 2:  # fewer words name an icon
                self._asides.append(Passage(list(self._pieces(token.children or ())), "caption"))
            case "footnote_ref" if "label" in token.meta:
                return Note(self._notes[token.meta["label"]])
            case "footnote_ref":
                words = self._inline_notes[token.meta["id"]].get("tokens", ())
                return Note(list(self._pieces(words)))
            case "cross_reference":
                return self._cross_reference(token.content, before)
            case "cite":
                cluster: Cluster = token.meta["cluster"]
                if all(_TARGET.fullmatch(each.key) for each in cluster.cites):
                    return ", ".join(self._cross_reference(x.key, before) for x in cluster.cites)
                if token.content:
                    self.bare[id(cluster)] = token.content
                return cluster
        return ""

    def _number(self, label: str) -> int:
        if label.lower() not in self._numbers:
            kind = re.split("[:-]", label.lower())[0]
            self._counts[kind] += 1
            self._numbers[label.lower()] = self._counts[kind]
        return self._numbers[label.lower()]

    def _cross_reference(self, label: str, before: str) -> str:
        target = _TARGET.fullmatch(label)
        named = re.search(r"(?i)\b(fig|tab|eq|sec)\w*\.?\s*\(?$", before[-20:])
        name = f"{_TARGETS[target[1].lower()]} " if target and not named else ""
        return f"{name}{self._number(label)}"
