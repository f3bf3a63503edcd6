"""The text around a unit: some sentences on each side, or the rest of its paragraph."""

from collections.abc import Iterator

from annotator.domain.errors import UserError
from annotator.domain.paper import Paper, Section
from annotator.domain.places import places

PARAGRAPH = "paragraph"
MOST_SENTENCES = 20

_Piece = tuple[str, str]  # a sentence's id and its text; no id for context that a table gave
_Places = dict[str, tuple[int, int]]


def parse_context(text: str) -> int | None:
    """The number of sentences on each side, or None for the paragraph."""
    word = text.strip().lower()
    if word == PARAGRAPH:
        return None
    if word.isdecimal() and len(word) < 3 and 1 <= int(word) <= MOST_SENTENCES:
        return int(word)
    raise UserError(
        f"“{text}” is not a context. Give “{PARAGRAPH}”, or the number of sentences on each side, "
        f"from 1 to {MOST_SENTENCES}."
    )


def surroundings(paper: Paper, sentences: int | None) -> dict[str, tuple[str, str]]:
    """The text before and after each sentence, by its id.

    It never runs past a heading, nor over a gap in an excerpt. Captions and tables are passed over.
    """
    where, found = places(paper), {}
    for section in paper.sections:
        for stretch in _stretches(section, where, by_paragraph=sentences is None):
            texts, reach = [text for _, text in stretch], sentences or len(stretch)
            for at, (key, _) in enumerate(stretch):
                if key:
                    before, after = texts[max(0, at - reach) : at], texts[at + 1 : at + 1 + reach]
                    found[key] = (" ".join(before), " ".join(after))
    return found


def _stretches(section: Section, where: _Places, by_paragraph: bool) -> Iterator[list[_Piece]]:
    """Runs of text that followed one another in the paper."""
    if any(each.kind == "context" for each in section.paragraphs):
        yield from _with_given_context(section)
        return
    stretch, next_paragraph, last = list[_Piece](), 0, (0, 0)
    for paragraph in section.paragraphs:
        next_paragraph += 1
        for sentence in paragraph.sentences:
            number, position = place = where[sentence.id]
            starts_next = place == (next_paragraph, 0) and not by_paragraph
            if stretch and place != (last[0], last[1] + 1) and not starts_next:
                yield stretch
                stretch = []
            stretch.append((sentence.id, sentence.text))
            next_paragraph, last = number, (number, position)
    yield stretch


def _with_given_context(section: Section) -> Iterator[list[_Piece]]:
    """Sentences that came in a table with `before` and `after` have those, and no neighbours."""
    shown = [each for each in section.paragraphs if each.kind == "context" or each.sentences]
    for at, paragraph in enumerate(shown):
        if paragraph.sentences:
            before, after = (
                [("", each.text) for each in side if each.kind == "context"]
                for side in (shown[max(0, at - 1) : at], shown[at + 1 : at + 2])
            )
            yield [*before, *((each.id, each.text) for each in paragraph.sentences), *after]
