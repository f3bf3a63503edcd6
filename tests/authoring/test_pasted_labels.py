from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.authoring.pasted_labels import PastedLabel, read_labels
from annotator.domain.errors import UserError

STEPS = [
    PastedLabel("1a", "Centrality", "Says that it matters, and why.", "Move 1", ("Owls matter.",)),
    PastedLabel("1b", "Earlier work", "Reviews other work.", "Move 1", ("Li saw owls.",)),
    PastedLabel("2a", "Gap", "Names what is unknown.", "Move 2", ("Nobody knows why.",)),
]
HEADER = "Name\tPlain name\tDescription\tGroup\tExample\n"


def sheet(*columns, separator="\t"):
    rows = ([getattr(label, each) for each in columns] for label in STEPS)
    cells = ([x[0] if isinstance(x, tuple) else x for x in row] for row in rows)
    quoted = ([f'"{x}"' if separator in x else x for x in row] for row in cells)
    return "".join(separator.join(row) + "\n" for row in quoted)


ALL = ("name", "title", "description", "group", "examples")
WHOLE = sheet(*ALL)


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        HEADER + WHOLE,
        f"```tsv\n{HEADER}{WHOLE}```\n",
        HEADER.replace("\t", ",") + sheet(*ALL, separator=",").replace("Li saw", "Li\tsaw"),
        "\ufeff" + (HEADER.upper() + WHOLE).replace("\n", "\t\t\r\n\t\t\r\n"),
        "Our coding scheme, version 2\t\t\n\n" + HEADER + WHOLE,
        "Our coding scheme, version 2\t\t\n\n" + WHOLE,
        HEADER + WHOLE.replace("work.\tMove 1", "work.\t"),  # merged cells
        "Move\tStep\tFull name\tExamples\tDefinition\n"
        + sheet("group", "name", "title", "examples", "description"),
        "Label\tCode\tMeaning\tParent\tExample sentence (optional)\n"
        + sheet("title", "name", "description", "group", "examples"),
        sheet("group", "name", "title", "description", "examples"),
        "".join(f"{number}\t{row}\n" for number, row in enumerate(WHOLE.splitlines(), 1)),
        HEADER.replace("\t", ",") + sheet(*ALL, separator=","),
        sheet(*ALL, separator=";"),
        "".join(
            f"| {row} |\n".replace("\t", " | ")
            for row in (HEADER + "---\t---\n" + WHOLE).splitlines()
        ),
    ],
)
def test_a_table_as_people_paste_it(text):
    assert read_labels(text).labels == STEPS


@pytest.mark.parametrize(
    "columns",
    [("title",), ("description",), ("group",), ("description", "examples"), ("title", "group")],
)
def test_columns_without_a_header_are_told_by_what_they_hold(columns):
    empty = {each: getattr(PastedLabel(""), each) for each in ALL[1:] if each not in columns}
    assert read_labels(sheet("name", *columns)).labels == [replace(x, **empty) for x in STEPS]


@pytest.mark.parametrize(
    "text",
    [
        "Function, Aim,None,",
        "Function; Aim; None",
        "Function\tAim\tNone",
        "Function,\nAim,\nNone",
        "Function, Aim,\nNone",
        "Labels\r\nFunction\r\n\r\nAim\r\nNone\r\n",
        "• Function\n• Aim\n• None",
        "1.\tFunction\n2.\tAim\n3.\tNone",
        "Function: what it does\nAim - a goal, or a purpose\nNone: the rest",
    ],
)
def test_a_list_of_names(text):
    assert [each.name for each in read_labels(text).labels] == ["Function", "Aim", "None"]


def test_a_header_alone_has_no_labels():
    assert read_labels(HEADER).labels == []


def test_cells_keep_their_commas_quotes_and_lines():
    assert read_labels("Aim\nGap, or niche\nNone").labels[1].name == "Gap, or niche"
    text = 'Name\tExample\tWho\nAim\t"We ask ""why"".\nWe test it."\tAnn\nGap\tNone.\tBo'
    pasted = read_labels(text)
    assert pasted.labels[0].examples == ('We ask "why".', "We test it.")
    assert pasted.reading == "The columns were read as name and example. Left out: “Who”."
    quoting = read_labels('Aim\t"We ask" and the like.\nGap\t"Unknown.')
    assert quoting.labels[0].description == '"We ask" and the like.'


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Aim, aim", "Two labels"), (HEADER + WHOLE.replace("1b", ""), "“Earlier work” has no name")],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(UserError, match=cause):
        read_labels(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'\t\t\n\n,;|" 1', "Name", "Move", "Example", "a", "So.", ": "])))
def test_anything_gives_named_labels_or_a_message(pieces):
    try:
        labels = read_labels("".join(pieces)).labels
    except UserError:
        return
    assert all(each.name.strip() for each in labels)
