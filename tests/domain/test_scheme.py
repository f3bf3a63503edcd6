"""Reading scheme files, good and bad."""

import pytest

from annotator.domain.errors import UserError
from annotator.domain.scheme import parse_scheme
from annotator.domain.template import shipped_scheme

CLAIMS = """
unit = "sentence"

[[labels]]
name = "Firm"
key = "f"
aliases = ["certain"]

[[labels]]
name = "Hedged"
"""
THIRD = '[[labels]]\nname = "Denied"\n'


def question(name, yes, no):
    return f'[[tree]]\nid = "{name}"\nquestion = "Is it?"\nyes = "{yes}"\nno = "{no}"\n'


def refusal(text):
    with pytest.raises(UserError, match=r"^schemes/claims\.toml") as caught:
        parse_scheme("claims", text)
    return str(caught.value)


def test_a_unit_and_label_names_make_a_scheme():
    scheme = parse_scheme("claims", CLAIMS)
    assert (scheme.name, scheme.unit, scheme.names) == ("claims", "sentence", ("Firm", "Hedged"))
    assert scheme.by_id["Hedged"].evidence == "optional"


def test_a_renamed_label_is_still_found_by_its_id():
    scheme = parse_scheme("claims", CLAIMS.replace('name = "Firm"', 'id = "Firm"\nname = "Sure"'))
    assert scheme.by_id["Firm"].name == "Sure"


@pytest.mark.parametrize("spelling", ["Firm", "FIRM", " firm ", "Certain"])
def test_a_label_is_found_by_name_or_alias_in_any_case(spelling):
    assert parse_scheme("claims", CLAIMS).find(spelling).name == "Firm"


def test_a_near_spelling_finds_no_label():
    assert shipped_scheme("citations").find("CoCo") is None


@pytest.mark.parametrize(("typed", "key"), [("3", "3"), ("0", "0"), ('"D"', "d")])
def test_a_key_may_be_a_bare_digit_or_a_capital(typed, key):
    assert parse_scheme("claims", f"{CLAIMS}{THIRD}key = {typed}").by_id["Denied"].key == key


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        (THIRD + 'color = "#112233"', "labels no. 3: unknown key “color”. Did you mean “colour”?"),
        (THIRD + 'colour = "red"', "labels no. 3 colour"),
        (THIRD + 'evidence = "always"', "'optional' or 'required'"),
        (THIRD + 'key = "j"', "“j” is not free for a label. Use one of 1 2 3"),
        (THIRD + 'key = "12"', "“12” is not free"),
        (THIRD + 'key = "F"', "two labels have the key “f”"),
        (THIRD + 'id = "Firm"', "two labels have the id “Firm”"),
        (THIRD + 'aliases = ["hedged"]', "two labels have the name or alias “hedged”"),
        ('[[labels]]\nname = " "', "labels no. 3 name"),
        ('[groupings.g]\nall = ["Firm", "Hedgd"]', "“Hedgd”. Did you mean “Hedged”?"),
        ('[groupings.g]\nall = ["Firm"]', "“g” must have “Hedged” exactly once"),
        ('[groupings.g]\na = ["Firm", "Hedged"]\nb = ["Firm"]', "“Firm” exactly once"),
        (question("q", "Firm", "Hedgd"), "“q” leads to “Hedgd”. Did you mean “Hedged”?"),
        (question("Firm", "Firm", "Hedged"), "question id “Firm” is taken"),
        (question("q", "Firm", "Hedged") * 2, "question id “q” is taken"),
        (question("q", "Firm", "r") + question("r", "Hedged", "q"), "round in a circle: q, r, q"),
    ],
)
def test_a_bad_label_grouping_or_tree_is_refused_with_its_cause(addition, cause):
    assert cause in refusal(CLAIMS + addition)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLAIMS.replace("sentence", "word"), "'sentence' or 'citation'"),
        (CLAIMS.replace("[[labels]]", "[[label]]"), "Did you mean “labels”?"),
        ('unit = "sentence"\nlabels = []', "in labels:"),
        ('menu = "tone"' + CLAIMS, "menu names no grouping: “tone”"),
    ],
)
def test_a_bad_top_level_key_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text)


def test_a_grouping_gives_each_labels_group():
    groups = shipped_scheme("citations").grouping("sentiment")
    assert {label for label in groups if groups[label] == "Negative"} == {"Weak", "CoCo-"}
    assert len(groups) == 12


def test_an_unknown_grouping_is_refused_with_the_nearest():
    with pytest.raises(UserError, match="Did you mean “attribution”"):
        shipped_scheme("zones").grouping("atribution")


def test_the_zones_are_found_by_their_corpus_spellings():
    zones = shipped_scheme("zones")
    spellings = ["AIM", "TXT", "OWN", "BKG", "CTR", "BAS", "OTH"]
    assert tuple(zones.find(each).name for each in spellings) == zones.names


def test_every_citation_function_but_neut_needs_evidence():
    labels = shipped_scheme("citations").labels
    assert [label.name for label in labels if label.evidence == "optional"] == ["Neut"]
