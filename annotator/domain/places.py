"""Where a sentence stands: the number of its paragraph, and its own number in that paragraph.

A table holds only the sentences that have a row. The paper made from it is an excerpt, whose
sentences remember their places in the whole paper, so that other excerpts fit in between them.
"""

from annotator.domain.paper import Paper


def is_excerpt(paper: Paper) -> bool:
    return any(sentence.place for each in paper.paragraphs for sentence in each.sentences)


def paragraph_numbers(paper: Paper) -> list[int]:
    """One for each of `paper.paragraphs`. They rise, and only an excerpt's have gaps."""
    numbers, number = [], -1
    for paragraph in paper.paragraphs:
        remembered = next((each.place[0] for each in paragraph.sentences if each.place), 0)
        numbers.append(number := max(number + 1, remembered))
    return numbers


def places(paper: Paper) -> dict[str, tuple[int, int]]:
    """By sentence id, those of excluded sections too."""
    found = {}
    for number, paragraph in zip(paragraph_numbers(paper), paper.paragraphs, strict=True):
        position = -1
        for sentence in paragraph.sentences:
            position = max(position + 1, (sentence.place and sentence.place[1]) or 0)
            found[sentence.id] = (number, position)
    return found
