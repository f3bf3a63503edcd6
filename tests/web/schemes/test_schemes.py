"""Editing schemes and guidelines through their forms."""

import pytest
from lxml import html
from sqlalchemy import select

from annotator.services.core.blindness import record_exposure
from annotator.services.core.schemes import get_guideline, get_scheme
from annotator.services.review.decisions import decide
from annotator.services.schemes.scheme_editing import add_example
from annotator.services.schemes.scheme_files import load_edited_files
from annotator.services.study.assignments import assign, reopen
from annotator.storage.tables.labels import Event
from tests.support.plans import ZONES, finish, work_on
from tests.support.studies import add_person, form_of, give_labels, labelled, submit

BASIS = "/schemes/zones/edit/label?id=basis"
GUIDELINE = "/schemes/zones/edit/guideline"


@pytest.fixture
def ann(project, paper):
    person = add_person(project, "ann")
    assign(project, [paper], "ann", "zones", blind=True)
    finish(project, person, paper)
    return person


def labels_on(project, paper):
    return [each.label for each in labelled(project, paper).labels]


def instead(new):
    return [new if each == "BASIS" else each for each in ZONES]


def test_saving_a_label_as_it_stands_makes_no_version(project, client):
    submit(client, client.get(BASIS), "Save")
    assert "version 2" not in client.get("/schemes/zones/versions").text


def test_renaming_keeps_every_label_and_reaches_the_files(project, paper, ann, client):
    submit(client, client.get(BASIS), "Save", name="SUPPORT")
    assert labels_on(project, paper) == instead("SUPPORT")
    assert 'name = "SUPPORT"' in (project.folder / "schemes/zones.toml").read_text("utf-8")
    assert "### SUPPORT" in (project.folder / "guidelines/zones.md").read_text("utf-8")
    assert load_edited_files(project) == []
    assert "version 3" not in client.get("/schemes/zones/versions").text


def test_a_merge_asks_first_moves_labels_and_gold_and_keeps_the_history(
    project, paper, lead, ann, client
):
    decide(project, lead, "zones", f"{paper}/s5", "BASIS")
    question = submit(client, client.get(BASIS), "Merge", heir="other")
    assert "BASIS was given 2 times, and settled on or imported as final 1 time" in question.text
    assert "This cannot be undone" in question.text
    assert labels_on(project, paper) == ZONES

    submit(client, question, "Save the change")
    after = labelled(project, paper)
    assert [each.label for each in after.blind_labels] == instead("OTHER")
    assert [each.label for each in after.decisions] == ["OTHER"]
    assert work_on(project, ann, paper).state == "handed_in"
    with project.database.read() as session:
        assert session.scalars(select(Event.label)).all().count("basis") == 2


def test_going_back_says_that_a_merge_stays(project, paper, ann, client):
    submit(client, submit(client, client.get(BASIS), "Merge", heir="other"), "Save the change")
    versions = [client.get(f"/schemes/zones/versions/scheme/{x}").text for x in (1, 2)]
    assert ["no sentence gets back the label BASIS." in x for x in versions] == [True, False]

    submit(client, client.get("/schemes/zones/edit/scheme?version=1"), "Save as a new version")
    assert "BASIS is in the scheme again, but no sentence gets" in client.get("/schemes").text
    assert labels_on(project, paper) == instead("OTHER")


def test_a_merge_reaches_blind_labels_that_were_revised_later(project, paper, ann, client):
    record_exposure(project, ann, [work_on(project, ann, paper).paper_id], "others' labels")
    reopen(project, work_on(project, ann, paper).id)
    give_labels(project, ann, paper, {"s5": "OWN"})
    submit(client, submit(client, client.get(BASIS), "Merge", heir="other"), "Save the change")
    after = labelled(project, paper)
    assert [(each.unit, each.label) for each in after.superseded] == [("s5", "OTHER")]
    assert (after.labels[4].label, after.labels[4].blind) == ("OWN", False)


def test_a_split_gives_the_paper_back_to_choose_between_the_parts(project, paper, ann, client):
    question = submit(client, client.get(BASIS), "Split", parts="USES\r\n\r\nAGREES")
    submit(client, question, "Save the change")
    work = work_on(project, ann, paper)
    assert (work.state, work.labelled) == ("open", 6)
    give_labels(project, ann, paper, {"s5": "USES", "s8": "AGREES"})
    assert len(labelled(project, paper).blind_labels) == 8


def test_a_split_can_leave_the_labels_with_the_part_that_keeps_the_name(
    project, paper, ann, client
):
    question = submit(client, client.get(BASIS), "Split", parts="BASIS\nAGREES")
    submit(client, question, "Save the change", **{"fate:basis": "to:basis"})
    assert labels_on(project, paper) == ZONES
    assert "AGREES" in get_scheme(project, "zones").names


def test_removing_asks_only_about_a_label_in_use(project, paper, ann, client):
    submit(client, client.get("/schemes/zones/edit/label?id=textual"), "Remove")
    question = submit(client, client.get(BASIS), "Remove")
    assert submit(client, question, "Save the change").status_code == 200  # asked again
    assert len(get_scheme(project, "zones").names) == 6
    submit(client, question, "Save the change", **{"fate:basis": "to:own"})
    assert labels_on(project, paper) == instead("OWN")


def test_a_file_that_drops_a_label_in_use_is_settled_in_the_browser(project, paper, ann, client):
    file = project.folder / "schemes/zones.toml"
    file.write_text(file.read_text("utf-8").replace('id = "basis"', 'id = "base"'), "utf-8")
    [link] = html.fromstring(client.get("/schemes").text).xpath("//*[@role='alert']/a/@href")
    question = submit(client, client.get(link), "Save as a new version")
    submit(client, question, "Save the change", **{"fate:basis": "to:base"})
    assert (labels_on(project, paper), load_edited_files(project)) == (ZONES, [])
    assert sorted(each.name for each in file.parent.iterdir()) == ["citations.toml", "zones.toml"]


@pytest.mark.parametrize(
    ("address", "button", "typed", "cause"),
    [
        (BASIS, "Save", {"name": "own"}, "Two labels have the name or other spelling “own”."),
        (BASIS, "Save", {"name": " "}, "A label needs a name."),
        (
            BASIS,
            "Save",
            {"name": "aims" + "!" * 60},
            "is too long. A name or other spelling may have 60",
        ),
        (BASIS, "Split", {"parts": "AIM\nNEW"}, "Two labels have the name"),
        (
            "/schemes",
            "Make the scheme",
            {"name": "c", "labels": "A, A"},
            "Two labels have the name",
        ),
        (BASIS, "Save", {"cues": "we use|"}, "The cue phrase “we use|” has an empty choice"),
        (BASIS, "Split", {"parts": "Only"}, "two parts or more"),
        ("/schemes/zones/edit/scheme", "Save as a new version", {"text": "unit = "}, "not valid"),
        ("/schemes", "Make the scheme", {"name": "aux", "labels": "A, B"}, "Windows reserves"),
        ("/schemes", "Make the scheme", {"name": "?!", "labels": "A, B"}, "cannot name"),
    ],
)
def test_a_form_with_a_mistake_comes_back_as_it_was_typed(client, address, button, typed, cause):
    reply = submit(client, client.get(address), button, **typed)
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert (".toml" in reply.text) == ("text" in typed)
    assert typed.items() <= dict(form_of(reply, button).form_values()).items()


def test_an_edit_that_was_overtaken_is_kept_and_overwrites_nothing(project, lead, client):
    editor = client.get(GUIDELINE)
    add_example(project, lead, "zones", "AIM", "We ask why robins sing.")
    reply = submit(client, editor, "Save as a new version", text="Mine.")
    assert "came in while you were editing" in reply.text
    assert "why robins sing" in get_guideline(project, "zones").text
    submit(client, reply, "Save as a new version")
    assert get_guideline(project, "zones").text == "Mine.\n"


def test_a_stale_label_form_undoes_no_rename_and_keeps_what_was_typed(project, client):
    stale = client.get(BASIS)
    submit(client, client.get(BASIS), "Save", name="SUPPORT")
    refused = submit(client, stale, "Save", description="Mine.")
    assert (refused.status_code, "Somebody changed this label" in refused.text) == (400, True)
    assert submit(client, stale, "Split", parts="BASIS\nMORE").status_code == 400
    assert get_scheme(project, "zones").by_id["basis"].description != "Mine."
    submit(client, refused, "Save")
    label = get_scheme(project, "zones").by_id["basis"]
    assert (label.name, label.description, "BASIS" in label.aliases) == ("SUPPORT", "Mine.", True)


def test_a_change_to_another_label_is_in_nobodys_way(project, paper, ann, client):
    question = submit(client, client.get(BASIS), "Merge", heir="other")
    submit(client, client.get("/schemes/zones/edit/label?id=aim"), "Save", name="GOAL")
    submit(client, question, "Save the change")
    assert {"GOAL", "BASIS"} & set(get_scheme(project, "zones").names) == {"GOAL"}


def test_changes_to_a_guideline_are_shown_as_they_are_read(project, client):
    added = "### A *new* case\n\n- See [this](http://example.org) `<b>`"
    added += "\n\n| A | B |\n|---|---|\n| **x** | y |"
    text = f"{get_guideline(project, 'zones').text}\n{added}\n"
    submit(client, client.get(GUIDELINE), "Save as a new version", text=text)
    page = html.fromstring(client.get("/schemes/zones/versions/guideline/2").text)
    [passage] = page.xpath("//*[contains(@class, 'passage')]/p")
    assert passage.text_content() == "A new case\n\n• See this <b>\n\nA · B\n\nx · y"
    assert (passage.xpath("ins/em//text()"), passage.xpath("ins/code/text()")) == (["new"], ["<b>"])
    assert "###" not in page.text_content()


def test_an_earlier_version_can_be_brought_back(project, client):
    first = get_guideline(project, "zones").text
    submit(client, client.get(GUIDELINE), "Save as a new version", text="<script>x</script>")
    assert "<script>x" not in client.get("/schemes/zones/guideline").text
    submit(client, client.get(f"{GUIDELINE}?version=1"), "Save as a new version")
    assert (get_guideline(project, "zones").number, get_guideline(project, "zones").text) == (
        3,
        first,
    )


def test_annotators_see_what_changed_until_they_have_read_it(project, ann, client, client_of):
    hers = client_of("ann")
    assert "See what changed" not in hers.get("/").text
    text = get_guideline(project, "zones").text + "\nWhen in doubt, ask.\n"
    submit(client, client.get(GUIDELINE), "Save as a new version", text=text)
    submit(client, submit(client, client.get(BASIS), "Merge", heir="other"), "Save the change")
    assert "See what changed" in hers.get("/").text

    news = hers.get("/schemes/zones/news")
    assert "<ins>When in doubt, ask.</ins>" in news.text
    assert "What was labelled BASIS is now OTHER." in news.text
    submit(hers, news, "I have read this")
    assert "See what changed" not in hers.get("/").text
    assert hers.get(GUIDELINE).status_code == 403


def test_a_scheme_is_made_and_given_a_label_in_the_browser(project, client):
    submit(client, client.get("/schemes"), "Make the scheme", name="claims", labels="Firm, None,")
    submit(client, client.get("/schemes/claims/edit/label"), "Save", name="Hedged", cues="may")
    label = get_scheme(project, "claims").labels[2]
    assert (label.name, label.key, label.cues) == ("Hedged", "3", ("may",))
    assert "### Hedged" in get_guideline(project, "claims").text


def test_a_number_too_large_for_the_database_is_as_good_as_none(client):
    assert client.get(f"{GUIDELINE}?version={10**20}").status_code == 200
    assert client.post("/look", data={"paper": 10**20}).status_code == 303


@pytest.mark.parametrize(("label", "name"), [("basis", "BASIS"), ("textual", "TEXTUAL")])
def test_a_merge_tells_a_blind_lead_nothing_of_a_labels_use(
    project, paper, ann, client, label, name
):
    assign(project, [paper], "lead", "citations", blind=True)
    form = client.get(f"/schemes/zones/edit/label?id={label}")
    question = submit(client, form, "Merge", heir="other")
    assert f"{name} was given 0 times, not counting 1 paper that you" in question.text
    submit(client, question, "Save the change")
    assert labels_on(project, paper) == ["OTHER" if each == name else each for each in ZONES]


def test_pages_get_a_new_colour_although_browsers_keep_the_old_ones(client):
    def stylesheet():
        page = html.fromstring(client.get("/schemes/zones/versions").text)
        return page.xpath("//link[contains(@href, 'colours')]/@href")[0]

    old = stylesheet()
    submit(client, client.get(BASIS), "Save", colour="#123abc")
    assert stylesheet() != old
    assert ".colour-123abc { --label: #123abc; }" in client.get(stylesheet()).text
