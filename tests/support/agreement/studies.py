"""Small studies written as strings: a letter is a label, and a dot is none."""

from hypothesis import strategies as st

from annotator.domain.label import Label
from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.domain.rating import Rating, RatingTable
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper, Snapshot

SCHEME = Scheme(
    name="letters",
    unit="sentence",
    labels=[{"name": name} for name in "ABCD"],
    groupings={"halves": {"early": ["A", "B"], "late": ["C", "D"]}},
    published=[{"kappa": 0.71, "source": "A study"}],
)


def table(per_paper=None, **annotators):
    return RatingTable(
        tuple(
            Rating(f"i{item}", name, label, f"p{item // per_paper}" if per_paper else None)
            for name, letters in annotators.items()
            for item, label in enumerate(letters)
            if label != "."
        )
    )


def labels(annotator, letters, blind=True, **fields):
    return tuple(
        Label(f"s{number}", annotator, letter, blind=blind, **fields)
        for number, letter in enumerate(letters, 1)
        if letter != "."
    )


def paper(name, *given, metadata=None, **fields):
    """Six sentences: two each under Introduction, Methods, and Data within Methods."""
    sentences = [Sentence(f"s{n}", f"Sentence {n} of {name} says so.") for n in range(1, 7)]
    sections = tuple(
        Section(title, (Paragraph(tuple(sentences[start : start + 2])),), level)
        for title, start, level in [("1. Introduction", 0, 1), ("METHODS", 2, 1), ("Data", 4, 2)]
    )
    text = Paper(name, sections=sections, metadata=metadata or {})
    return LabelledPaper(text, sum(given, ()), **fields)


def snapshot(*papers):
    return Snapshot(SCHEME, iter(papers))


@st.composite
def grids(draw, letters="ABCD..", annotators=(2, 5)):
    """Each annotator's string of labels."""
    items = draw(st.integers(2, 14))
    row = st.text(letters, min_size=items, max_size=items)
    rows = draw(st.lists(row, min_size=annotators[0], max_size=annotators[1]))
    return {f"r{number}": row for number, row in enumerate(rows)}
