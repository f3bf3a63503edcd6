"""What each passage of the body is: running text, a heading, or something set beside the text."""

from dataclasses import dataclass
from typing import Literal

from annotator.importers.citations.headings import heading_kind
from annotator.importers.formats.pdf.headings import (
    Style,
    is_named_heading,
    looks_like_heading,
    split_run_in,
    style_of,
)
from annotator.importers.formats.pdf.lines import RAISE, same_size
from annotator.importers.formats.pdf.passages import Body, Passage
from annotator.importers.formats.pdf.wording import CAPTION, IMPRINT, KEYWORDS, LIST_ITEM

Role = Literal["text", "heading", "run-in", "caption", "table", "formula", "footnote", "example"]
_LOOK_AHEAD = 40


@dataclass(frozen=True, slots=True)
class Part:
    role: Role
    passage: Passage


def assign_roles(passages: list[Passage], body: Body) -> list[Part]:
    """Words inside figures have no role, and are left out."""
    return _Walk(passages, body).parts()


class _Walk:
    """A pass through the paper that remembers the text so far and the type of its section."""

    def __init__(self, passages: list[Passage], body: Body) -> None:
        self._passages = passages
        self._body = body
        self._section_size = body.size  # methods and end matter are often in smaller type
        self._last_text: Passage | None = None
        self._parts: list[Part] = []
        self._captions = {p for i, p in enumerate(passages) if self._is_caption(i)}
        self._table_pages = {p.page for p in self._captions if "tab" in p.text[:22].lower()}
        self._candidates = {p for p in passages if looks_like_heading(p, body)} - self._captions
        self._styles: set[Style] = {
            style_of(passage)
            for index, passage in enumerate(passages)
            if passage in self._candidates
            and (text := self._text_under(index))
            and same_size(text.size, body.size)
        }

    def parts(self) -> list[Part]:
        for index, passage in enumerate(self._passages):
            if self._is_heading(index):
                text = self._text_under(index)
                self._section_size = text.size if text else self._body.size
                self._last_text = None
                self._parts.append(Part("heading", passage))
            elif passage in self._captions or self._continues_caption(passage):
                self._parts.append(Part("caption", passage))
            elif self._is_text(passage) or self._opens_end_matter(passage):
                self._add_text(passage)
            elif role := self._aside(passage):
                self._parts.append(Part(role, passage))
        return self._parts

    def _is_caption(self, index: int) -> bool:
        passage = self._passages[index]
        match = CAPTION.match(passage.text)
        if not match or passage.text[0].islower():
            return False
        label = passage.lines[0].words[0]
        if label.font != self._body.font or not same_size(passage.size, self._body.size):
            return True
        # In the body's type it may be a sentence: "... as in | Figure 2. Next we ...".
        before = self._passages[index - 1]
        carries_on = before.is_prose and not before.is_closed and before.text[-1].islower()
        if carries_on and before.text.rpartition(" ")[2] in ("in", "see", "and", "of", "from"):
            return ":" in match[0]
        return match["stop"] is not None or len(passage.box.lines) < 4

    def _continues_caption(self, passage: Passage) -> bool:
        if not self._parts or self._parts[-1].role != "caption" or passage.tabular:
            return False
        last = self._parts[-1].passage
        if last.page != passage.page or not same_size(last.size, passage.size):
            return False
        close = 0 < passage.lines[0].y - last.lines[-1].y < 2.6 * passage.size
        if close and CAPTION.fullmatch(last.text):
            return True
        if self._in_text_size(passage) and passage.font == self._body.font:
            return passage.box is last.box and (not last.is_closed or len(last.box.lines) < 8)
        return passage.box is last.box or passage.is_prose

    def _text_under(self, index: int) -> Passage | None:
        """The paragraph that a heading opens, perhaps under further headings."""
        heading = above = self._passages[index]
        for passage in self._passages[index + 1 : index + 5]:
            drop = passage.lines[0].y - above.lines[-1].y
            if passage in self._captions or (
                passage.page == above.page and drop > 5 * heading.size
            ):
                return None
            if passage not in self._candidates:
                wordy = (
                    passage.is_prose
                    or (passage.is_closed or len(passage.lines) > 1)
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
        passage = self._passages[index]
        if passage not in self._candidates:
            return False
        text = self._text_under(index)
        named = is_named_heading(passage) or heading_kind(passage.text) == "back"
        if self._interrupts(index) and not (named and passage.size >= self._body.size):
            return False
        if (
            self._parts
            and self._parts[-1].role == "caption"
            and self._parts[-1].passage.box is passage.box
        ):
            return False
        if style_of(passage) in self._styles:
            return (
                text is not None
                or passage.size >= self._body.size
                and (passage.indent < 1 or style_of(passage).centred)
                and (passage.font.bold or passage.size > self._body.size or named)
            )
        return text is not None and (named or same_size(text.size, self._section_size))

    def _interrupts(self, index: int) -> bool:
        """Whether the text before stops in mid-sentence and carries on after this passage."""
        last = self._last_text
        if last is None or last.is_closed or last.lines[-1].right < last.column[1] - 6 * last.size:
            return False
        for passage in self._passages[index + 1 : index + _LOOK_AHEAD]:
            if (
                passage.is_prose
                and same_size(passage.size, last.size)
                and passage.font == last.font
                and passage not in self._captions
            ):
                return passage.text[0].islower()
        return False

    def _in_text_size(self, passage: Passage) -> bool:
        return same_size(passage.size, self._body.size) or same_size(
            passage.size, self._section_size
        )

    def _is_text(self, passage: Passage) -> bool:
        if not self._in_text_size(passage) or passage.is_formula:
            return False
        last = self._last_text
        if last and last.box is passage.box and self._parts[-1].role == "text":
            return not passage.tabular or passage.lines[0].gaps < 2
        if passage.tabular or KEYWORDS.match(passage.text) or IMPRINT.match(passage.text):
            return False
        if self._parts and self._parts[-1].role in ("heading", "run-in"):
            return True
        if passage.font != self._body.font and not (last and last.font == passage.font):
            fonts = {word.font for line in passage.lines for word in line.words}
            if self._body.font not in fonts and not (
                passage.is_prose
                and abs(passage.indent) < 3.7
                and self._parts
                and self._parts[-1].role == "text"
            ):
                return False
        width = passage.column[1] - passage.column[0]
        if max(line.width for line in passage.lines) > 0.7 * width:
            return passage.is_prose or passage.indent < 3.7 and width > 12 * passage.size
        unfinished = last is not None and not last.is_closed and passage.indent < 0.5
        sentence = (
            passage.is_closed
            or passage.text[-1] == ":"
            or passage.text[0].islower()
            and passage.indent < 0.5
        )
        return passage.indent < 3.7 and (
            sentence or unfinished and passage.is_prose or bool(LIST_ITEM.match(passage.text))
        )

    def _opens_end_matter(self, passage: Passage) -> bool:
        run_in = (
            split_run_in(passage, self._body) if passage.page > self._passages[0].page + 1 else None
        )
        if (
            run_in
            and heading_kind(" ".join(line.text for line in run_in[0]).rstrip(".:")) == "back"
            and not self._interrupts(self._passages.index(passage))
        ):
            self._section_size = passage.size
            return True
        return False

    def _add_text(self, passage: Passage) -> None:
        last = self._last_text
        if same_size(passage.size, self._body.size) and passage.is_prose:
            self._section_size = self._body.size
        may_open = (
            last is None or last.is_closed or last.lines[-1].right < last.column[1] - 3 * last.size
        )
        if may_open and (run_in := split_run_in(passage, self._body)):
            title, rest = run_in
            self._parts.append(Part("run-in", Passage(title, passage.box, passage.column, False)))
            passage = rest
        self._parts.append(Part("text", passage))
        self._last_text = passage

    def _aside(self, passage: Passage) -> Role | None:
        last = self._parts[-1] if self._parts else None
        same_page = last is not None and last.passage.page == passage.page
        before = last.role if last and same_page else None
        drop = passage.lines[0].y - last.passage.lines[-1].y if last else 0
        in_text = before in ("text", "formula", "example") and drop < 4 * self._body.size
        if passage.is_formula and (in_text or self._in_text_size(passage)) and before != "table":
            return "formula"
        if before == "formula" and in_text and not passage.is_prose:
            return "formula"
        small = passage.size < self._body.size
        if (
            small
            and not passage.tabular
            and (passage.lines[0].marked[0] == RAISE or before == "footnote")
            and before != "table"
            and len(passage.text) > 8
        ):
            return "footnote"
        if passage.page in self._table_pages and (
            passage.tabular or before in ("table", "caption")
        ):
            return "table"
        if IMPRINT.match(passage.text) or KEYWORDS.match(passage.text):
            return "footnote"
        if (
            in_text
            and drop > 0
            and not passage.tabular
            and len(passage.text) > 12
            and (passage.indent > 0.8 or not small or not passage.is_prose)
        ):
            return "example"
        if passage.is_prose:
            return "footnote"
        return "table" if passage.tabular and len(passage.lines) > 2 else None
