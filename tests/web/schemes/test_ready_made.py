"""Taking a copy of a ready-made scheme."""

import pytest
from lxml import html

from annotator.authoring.ready_made import READY_MADE, ready_scheme, ready_texts
from annotator.services.core.schemes import get_guideline, get_scheme, list_schemes
from annotator.services.schemes.ready_made import copy_ready_made
from tests.support.studies import run, submit

ADD = "Add it to the project"


@pytest.mark.parametrize("ready", READY_MADE)
def test_the_schemes_page_leads_to_a_copy_with_its_guideline(project, client, ready):
    assert {each.name for each in list_schemes(project)} == {"zones", "citations"}
    page = html.fromstring(client.get("/schemes").text)
    [address] = page.xpath("//a[text()=$title]/@href", title=ready_scheme(ready).title)
    submit(client, client.get(address), ADD)
    assert get_scheme(project, ready).model_dump() == ready_scheme(ready).model_dump()
    assert get_guideline(project, ready).text == ready_texts(ready)[1]


def test_a_second_copy_has_a_title_of_its_own(project):
    for name in ("first", "second"):
        copy_ready_made(project, name, "polarity")
    assert get_scheme(project, "first").title == "Citation polarity"
    assert get_scheme(project, "second").title == "Citation polarity (second)"


def test_the_page_numbers_a_second_copy(project, client):
    for _ in range(2):
        submit(client, client.get("/ready-made/polarity"), ADD)
    assert get_scheme(project, "polarity").title == "Citation polarity"
    assert get_scheme(project, "polarity-2").title == "Citation polarity (2)"


def test_an_unknown_one_is_named_with_the_nearest(client):
    answer = client.get("/ready-made/polarty")
    assert answer.status_code == 404 and "“polarity”" in answer.text


def test_the_command_copies_one_and_can_allow_several_labels(project):
    run(project, "scheme", "new", "why", "--from", "citation-intent", "--multiple")
    scheme = get_scheme(project, "why")
    assert scheme.require("compareorcontrast; uses").name == "Uses; Compares"
    assert "a citation may have several labels" in get_guideline(project, "why").text


@pytest.mark.parametrize(
    "options", ["", "--unit sentence", "--labels A,B", "--from polarity --labels A,B"]
)
def test_the_command_takes_labels_or_a_ready_made_scheme(project, options):
    assert "either" in run(project, "scheme", "new", "why", *options.split(), status=2).output
