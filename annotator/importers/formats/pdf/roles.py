"""What each passage of the body is: running text, a heading, or something set beside the text."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from annotator.importers.formats.pdf.captions import (
    find_captions,
    find_column_heads,
    find_listings,
    find_worded_tables,
    heads_table,
)
from annotator.importers.formats.pdf.code import is_code
from annotator.importers.formats.pdf.examples import find_examples
from annotator.importers.formats.pdf.headings import (
    Style,
    in_sequence,
    is_named_heading,
    looks_like_heading,
    split_run_in,
    style_of,
)
from annotator.importers.formats.pdf.lines import LOWER, RAISE, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock
from annotator.importers.formats.pdf.wording import (
    CITING_END,
    EQUATION_NUMBER,
    IMPRINT,
    LEADS_TO_PAGE,
    LIST_ITEM,
    METHODS,
    SECTION_NUMBER,
    opens_keywords,
)
from annotator.importers.headings import heading_kind

Role = Literal["text", "heading", "run-in", "caption", "table", "formula", "footnote", "example"]
_NOTE_NUMBER = re.compile(r"\d{1,3} [A-ZÀ-ÞА-Я]")
_LOOK_AHEAD = 40
_DEEPEST_INDENT = 3.7  # ems; a word processor's half inch in 10-point type
_NOTE_MARK = re.compile(
    rf"(?:{RAISE}[^{LOWER}]+{LOWER}|[*∗†‡]) ?(?![A-Z][a-z]?\b[^ ]|[CHNOPSF] ).{{7}}"
)


@dataclass(frozen=True, slots=True)
class Part:
    role: Role
    passage: TextBlock


def assign_roles(passages: list[TextBlock], body: Body) -> list[Part]:
    """Words inside figures have no role, and are left out."""
    return _Walk(passages, body).parts()


class _Walk:
    """A pass through the paper that remembers the text so far and the type of its section."""

    def __init__(self, passages: list[TextBlock], body: Body) -> None:
        self._passages = passages
        self._body = body
        self._section_size = body.size  # methods and end matter are often in smaller type
        self._last_text: TextBlock | None = None
        self._parts: list[Part] = []
        self._caption_ends = find_captions(passages, body)
        self._captions = {*self._caption_ends}.union(*self._caption_ends.values())
        self._displays: dict[TextBlock, Role] = {
            **dict.fromkeys(find_examples(passages) - self._captions, "example"),
            **dict.fromkeys(find_listings(passages, self._caption_ends) - self._captions, "table"),
            **dict.fromkeys(find_worded_tables(passages, self._caption_ends), "table"),
        }
        self._captions.update(self._displays)
        self._table_pages = {p.page for p in self._caption_ends if heads_table(p)}
        self._candidates = {p for p in passages if looks_like_heading(p, body)} - self._captions
        self._candidates -= {p for above, p in pairwise(passages) if _names_axis(p, above, body)}
        self._candidates -= find_column_heads(passages, self._candidates)
        self._styles: set[Style] = {
            style_of(passage)
            for index, passage in enumerate(passages)
            if passage in self._candidates
            and (text := self._text_under(index))
            and same_size(text.size, body.size)
        }
        self._in_sequence = in_sequence([p for p in passages if p in self._candidates])

    def parts(self) -> list[Part]:
        inset_end = 0
        for index, passage in enumerate(self._passages):
            in_text_size = self._in_text_size(passage) and passage not in self._captions
            if index >= inset_end and in_text_size and passage.is_prose:
                inset_end = self._inset_end(index)
            if index < inset_end and in_text_size:
                self._parts.append(Part("table" if passage.tabular else "example", passage))
            elif self._is_heading(index):
                text = self._text_under(index)
                self._section_size = text.size if text else self._body.size
                self._last_text = None
                self._parts.append(Part("heading", passage))
            elif passage in self._caption_ends:
                self._parts += [Part("caption", p) for p in (passage, *self._caption_ends[passage])]
            elif passage in self._displays:
                self._parts.append(Part(self._displays[passage], passage))
            elif passage in self._captions:
                continue
            elif self._is_listing(passage):
                self._parts.append(Part("example", passage))
            elif (
                self._is_text(passage)
                or self._is_quotation(passage)
                or self._opens_end_matter(index)
            ):
                self._add_text(passage)
            elif role := self._aside(passage):
                self._parts.append(Part(role, passage))
        return self._parts

    def _text_under(self, index: int) -> TextBlock | None:
        """The paragraph that a heading opens, perhaps under further headings."""
        heading = above = self._passages[index]
        reach = max(5, 3.3 * self._body.leading) * heading.size
        for passage in self._passages[index + 1 : index + 5]:
            drop = passage.lines[0].y - above.lines[-1].y
            if passage in self._captions or (passage.page == above.page and drop > reach):
                return None
            if is_code(passage.lines[0], self._body.font) and _is_numbered_in_bold(heading):
                later = self._passages[index + 1 : index + _LOOK_AHEAD]
                return next(filter(self._is_body_prose, later), None)
            if passage not in self._candidates:
                wordy = passage.is_prose or (
                    (passage.is_closed or len(passage.lines) > 1)
                    and not passage.tabular
                    and passage.indent < 4
                )
                return (
                    passage
                    if wordy and passage.size < 1.1 * max(heading.size, self._body.size)
                    else None
                )
            if passage.size > 1.05 * above.size:
                return None
            above = passage
        return None

    def _is_heading(self, index: int) -> bool:
        passage, body = self._passages[index], self._body
        if passage not in self._candidates:
            return False
        if passage in self._in_sequence:
            return True
        text, style = self._text_under(index), style_of(passage)
        named = is_named_heading(passage) or heading_kind(passage.text) == "back"
        if self._interrupts(index) and not (named and passage.size >= body.size):
            return False
        if text and not named and not same_size(text.size, body.size) and self._body_resumes(index):
            return False
        if passage.size < 0.92 * body.size and not named and self._is_among_notes(passage):
            return False
        if style not in self._styles:
            return text is not None and (named or same_size(text.size, self._section_size))
        # A figure or the end of the page may come between a heading and its text.
        aligned = passage.indent < 1 or style.centred
        prominent = passage.size > body.size or (passage.size == body.size and passage.font.bold)
        return text is not None or (aligned and (prominent or named))

    def _is_among_notes(self, passage: TextBlock) -> bool:
        if self._role_before(passage) != "footnote" or passage.font.bold:
            return False
        last = self._parts[-1].passage
        return (
            last.size == passage.size and 0 < passage.lines[0].y - last.lines[-1].y < 2 * last.size
        )

    def _body_resumes(self, index: int) -> bool:
        """After a titled box in other type, the section that it stands in goes on."""
        for passage in self._passages[index + 1 : index + _LOOK_AHEAD]:
            if passage in self._candidates and style_of(passage) in self._styles:
                return False
            if self._is_body_prose(passage):
                return self._section_size == self._body.size
        return False

    def _is_body_prose(self, passage: TextBlock) -> bool:
        in_type = same_size(passage.size, self._body.size) and passage.font == self._body.font
        return in_type and passage.is_prose and passage not in self._captions

    def _inset_end(self, index: int) -> int:
        """Where a sentence resumes that a box in the body's own size has cut, or else 0."""
        first, last = self._passages[index], self._cut_text()
        opens = first.text[0].isupper() and not first.lines[0].words[0].font.maths
        if not last or first.box is last.box or not opens:
            return 0
        before = None
        for later, passage in enumerate(self._passages[index : index + _LOOK_AHEAD], index):
            if passage.is_formula or passage.page > last.page + 2:
                break
            if not self._in_text_size(passage) or passage in self._captions:
                continue
            if passage.opens_in_mid_sentence and self._is_body_prose(passage):
                if before is None or before.box is passage.box or not before.is_closed:
                    break
                inset = 2 < abs(first.box.left - passage.box.left) < 100
                unlike = inset or first.lines[0].words[0].font.bold or first.font != passage.font
                return later if unlike and not before.text.endswith(" al.") else 0
            before = passage if passage.is_prose else before
        return 0

    def _cut_text(self) -> TextBlock | None:
        """The latest running text, if it stops in mid-sentence at the end of a full line."""
        last = self._last_text
        if last and not last.is_closed and last.lines[-1].right > last.column[1] - 6 * last.size:
            return last
        return None

    def _closes_cut_text(self, passage: TextBlock) -> bool:
        last = self._cut_text()
        return bool(last and last.text[-1] != ":" and passage.is_closed and len(passage.lines) == 1)

    def _interrupts(self, index: int) -> bool:
        """Whether the text before stops in mid-sentence and carries on after this passage."""
        last = self._cut_text()
        for passage in self._passages[index + 1 : index + _LOOK_AHEAD] if last else ():
            in_type = last and same_size(passage.size, last.size) and passage.font == last.font
            if in_type and passage.is_prose and passage not in self._captions:
                return passage.opens_in_mid_sentence
        return False

    def _in_text_size(self, passage: TextBlock) -> bool:
        return same_size(passage.size, self._body.size) or same_size(
            passage.size, self._section_size
        )

    def _is_listing(self, passage: TextBlock) -> bool:
        """Not a name in typewriter type that ends a sentence at the top of a column."""
        if not all(is_code(line, self._body.font) for line in passage.lines):
            return False
        if self._closes_cut_text(passage):
            return False
        before = self._role_before(passage)
        if passage.page in self._table_pages and (passage.tabular or before == "table"):
            return False
        return self._in_text_size(passage) or before in ("text", "example")

    def _is_text(self, passage: TextBlock) -> bool:
        if not self._in_text_size(passage) or passage.is_formula:
            return False
        if any(LEADS_TO_PAGE.search(line.text) for line in passage.lines):
            return False
        last, before = self._last_text, self._role_before(passage)
        if last and last.box is passage.box and before == "text":
            return not passage.tabular or passage.lines[0].gaps < 2
        if passage.tabular or _is_imprint(passage) or _has_note_mark(passage):
            return False
        if self._cut_text() and len(passage.lines) < 3 and CITING_END.search(passage.text):
            return True
        if passage.font.code and self._closes_cut_text(passage):
            return True
        if self._parts and self._parts[-1].role == "heading":
            return True
        if last and before == "text" and _is_next_in_list(passage, last):
            return True
        indented = passage.indent > _DEEPEST_INDENT
        if not self._in_text_font(passage):
            worded = passage.is_prose or (LIST_ITEM.match(passage.text) and before == "text")
            return bool(worded) and not indented and before in ("text", "formula", "example", None)
        if before == "table" and not (passage.is_prose or passage.is_closed):
            return False
        width = passage.column[1] - passage.column[0]
        if max(line.width for line in passage.lines) > 0.7 * width:
            return passage.is_prose or (not indented and width > 12 * passage.size)
        if (
            passage.indent < 0.5
            and before in ("text", "formula", "example")
            and len(passage.text) > 2
        ):
            return True
        sentence = passage.is_closed or passage.text[-1] == ":" or passage.is_prose
        return not indented and (sentence or bool(LIST_ITEM.match(passage.text)))

    def _is_quotation(self, passage: TextBlock) -> bool:
        """Set in, in slightly smaller type, straight under the text that announces it."""
        last, size = self._last_text, self._body.size
        if not last or self._role_before(passage) != "text" or last.text[-1] not in ":,.":
            return False
        set_in = min(line.left for line in passage.lines) - passage.column[0]
        announced = last.text[-1] == ":" and passage.is_closed and len(passage.lines) > 1
        return (
            passage.is_prose
            and (0.75 if announced else 0.85) * size < passage.size < size
            and (announced or set_in > 0.8 * size)
            and set_in < 5 * size
            and not _NOTE_NUMBER.match(passage.text)
            and 0 < passage.lines[0].y - last.lines[-1].y < 2.5 * size
            and (len(passage.lines) > 1 or last.text[-1] == ":")
            and not (_has_note_mark(passage) or _is_imprint(passage) or passage.font.code)
        )

    def _in_text_font(self, passage: TextBlock) -> bool:
        fonts = {self._body.font, self._last_text.font if self._last_text else None}
        return any(word.font in fonts for line in passage.lines for word in line.words)

    def _role_before(self, passage: TextBlock) -> Role | None:
        """The role of the part before, if that is on the same page."""
        last = self._parts[-1] if self._parts else None
        return last.role if last and last.passage.page == passage.page else None

    def _opens_end_matter(self, index: int) -> bool:
        """Small type is text after a run-in heading such as "Acknowledgements." """
        passage = self._passages[index]
        if passage.page < self._passages[0].page + 2 or passage.tabular:
            return False
        run_in = split_run_in(passage, self._body)
        if not run_in or self._interrupts(index):
            return False
        title = " ".join(line.text for line in run_in[0])
        if heading_kind(title) != "back" and not METHODS.fullmatch(title):
            return False
        self._section_size = passage.size
        return True

    def _add_text(self, passage: TextBlock) -> None:
        last = self._last_text
        if same_size(passage.size, self._body.size) and passage.is_prose:
            self._section_size = self._body.size
        may_open = (
            last is None or last.is_closed or last.lines[-1].right < last.column[1] - 3 * last.size
        )
        while may_open and (run_in := split_run_in(passage, self._body)):
            title, rest = run_in
            self._parts.append(Part("run-in", TextBlock(title, passage.box, passage.column, False)))
            passage = rest
        self._parts.append(Part("text", passage))
        self._last_text = passage

    def _aside(self, passage: TextBlock) -> Role | None:
        before = self._role_before(passage)
        drop = passage.lines[0].y - self._parts[-1].passage.lines[-1].y if before else 0
        in_text = before in ("text", "formula", "example") and drop < 4 * self._body.size
        if _is_imprint(passage):
            return "footnote"
        if passage.is_formula and (in_text or self._in_text_size(passage)) and before != "table":
            return "formula"
        if in_text and EQUATION_NUMBER.fullmatch(passage.text):  # some styles set it on the left
            return "formula"
        if before == "formula" and in_text and not passage.is_prose:
            return "formula"
        small = passage.size < 0.9 * self._body.size and passage.is_closed and passage.indent < 2
        numbered = small and _NOTE_NUMBER.match(passage.text)
        noted = (
            _has_note_mark(passage)
            or numbered
            or (before == "footnote" and 0 < drop < 2 * passage.size)
        )
        if noted and not passage.tabular and before != "table":
            return "footnote"
        if passage.page in self._table_pages and (
            passage.tabular or before in ("table", "caption")
        ):
            return "table"
        if passage.tabular:  # a table's later pages have no caption
            return (
                "table"
                if passage.page - 1 in self._table_pages or self._in_text_size(passage)
                else None
            )
        set_off = passage.indent > 0.8 or passage.size >= self._body.size or not passage.is_prose
        if in_text and drop > 0 and set_off and len(passage.text) > 12:
            return "example"
        return (
            "footnote"
            if passage.is_prose and (passage.is_closed or len(passage.text) > 200)
            else None
        )


def _is_next_in_list(passage: TextBlock, last: TextBlock) -> bool:
    """Short lines without bullets, as those that explain the symbols of a formula."""
    line, above = passage.lines[0], last.lines[-1]
    under = abs(line.left - above.left) < 1 and 0 < line.y - above.y < 2 * line.size
    return under and above.text[-1] in ":;," and line.font == above.font


def _is_imprint(passage: TextBlock) -> bool:
    said = opens_keywords(passage.text) or IMPRINT.match(passage.text)
    return bool(said) and (passage.page < 2 or not passage.is_prose or passage.text[0] == "©")


def _has_note_mark(passage: TextBlock) -> bool:
    """A raised number opens a footnote, unless it belongs to an isotope, as in ¹⁴C."""
    return bool(_NOTE_MARK.match(passage.lines[0].marked))


def _names_axis(passage: TextBlock, above: TextBlock, body: Body) -> bool:
    """Words close under a row of numbers, both in a figure's own font."""
    ticks = above.lines[-1]
    return (
        ticks.font == passage.font != body.font
        and not passage.font.bold
        and 0 < passage.lines[0].y - ticks.y < 3.5 * passage.size
        and not any(map(str.isalpha, ticks.text))
    )


def _is_numbered_in_bold(passage: TextBlock) -> bool:
    return passage.lines[-1].words[-1].font.bold and bool(SECTION_NUMBER.match(passage.text))
