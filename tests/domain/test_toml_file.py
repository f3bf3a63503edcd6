"""Mistakes in a TOML file are reported with their place and their remedy."""

import pytest

from annotator.domain.errors import UserError
from annotator.domain.toml_file import Table, parse_toml


class Shelf(Table):
    width: int = 1


class Room(Table):
    title: str
    shelves: tuple[Shelf, ...] = ()


def refusal(text):
    with pytest.raises(UserError) as caught:
        parse_toml(text, Room, "room.toml")
    return str(caught.value)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_gives_its_values_and_the_defaults(newline):
    text = newline.join(['title = "Étude"', "[[shelves]]", "[[shelves]]", "width = 3"])
    assert parse_toml(text, Room, "room.toml") == Room(
        title="Étude", shelves=(Shelf(width=1), Shelf(width=3))
    )


def test_values_from_outside_the_text_fill_it_in():
    assert parse_toml("", Room, "room.toml", title="Attic").title == "Attic"


def test_broken_syntax_names_the_file_and_the_line():
    message = refusal('title = "Attic"\nshelves = many\n')
    assert message.startswith("room.toml is not valid TOML")
    assert "line 2" in message


def test_a_misspelt_key_is_named_with_the_nearest_right_one():
    assert refusal('titel = "Attic"') == "room.toml: unknown key “titel”. Did you mean “title”?"


def test_a_mistake_in_a_repeated_table_is_placed_counting_from_one():
    message = refusal('title = "Attic"\n[[shelves]]\n[[shelves]]\nwidht = 3')
    assert "in shelves no. 2: unknown key “widht”" in message


def test_a_missing_key_and_a_wrong_type_are_reported_together():
    message = refusal('[[shelves]]\nwidth = "wide"')
    assert "in title:" in message
    assert "in shelves no. 1 width:" in message
