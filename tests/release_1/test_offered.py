"""A program written against release 1 keeps working. Additions are fine.

`offered/` holds what that release offered, as `record.py` found it.
"""

import pytest

from tests.release_1 import answers, interfaces
from tests.release_1.facts import breaks, recorded, shape


def check(name, now):
    found = breaks(recorded(name), now)
    assert not found, "\n".join(found)


def test_the_python_names_stay(tmp_path):
    check("python", interfaces.python_names(tmp_path))


def test_the_commands_and_their_options_stay():
    check("commands", interfaces.commands())


def test_the_settings_stay(tmp_path):
    check("settings", interfaces.settings(tmp_path))


def test_the_routes_stay(app):
    check("routes", interfaces.routes(app))


def test_the_keys_of_http_answers_stay(tmp_path):
    check("http", answers.from_http(tmp_path))


def test_the_keys_of_commands_and_the_files_and_columns_of_exports_stay(tmp_path):
    said, files = answers.from_commands(tmp_path)
    found = breaks(recorded("json"), said) + breaks(recorded("files"), files)
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"hits": [{"item": "s1", "new": 1}], "reason": {"why": "new"}}, []),
        ({"hits": [{"id": "s1"}], "reason": None}, ["answer: lost hits[].item: string"]),
        ({"hits": [{"item": 1}], "reason": None}, ["answer: lost hits[].item: string"]),
        ({"hits": [{"item": "s1"}], "reasons": None}, ["answer: lost reason"]),
    ],
)
def test_a_lost_key_or_another_type_is_a_break_and_a_new_key_is_not(now, expected):
    then = {"hits": [{"item": "s1"}], "reason": None}
    assert breaks({"answer": shape(then)}, {"answer": shape(now)}) == expected


def test_a_lost_subject_or_a_new_requirement_is_a_break():
    then = {"map": ["requires PAPER"], "index": []}
    assert breaks(then, {"map": [], "index": [], "new": ["requires NAME"]}) == []
    assert breaks(then, {"map": ["requires --scheme"]}) == ["map: requires --scheme", "index: gone"]
