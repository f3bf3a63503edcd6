"""A paper's language on its page, in its JSON and on the data card."""

from annotator.services.papers.paper_pages import paper_page
from annotator.services.study.assignments import assign
from tests.support.exporters.bundles import Bundle
from tests.support.studies import bring_in_text, give_labels, labelled

GERMAN = [["Die Zünfte wuchsen stark, und der Rat setzte ihre Preise fest.", "Das blieb so."]]


def correct(client, language):
    edit = {"kind": "set_language", "language": language}
    return client.post("/api/v1/mends", json={"paper": "guilds", "edit": edit})


def test_a_correction_changes_the_language_and_nothing_else(project, lead, client):
    bring_in_text(project, "guilds", GERMAN)  # with no language stored, as in release 1
    assign(project, ["guilds"], "lead", "zones", False)
    give_labels(project, lead, "guilds", ["AIM", "OWN"])
    before, row = client.get("/api/v1/papers/guilds").json, paper_page(project, "guilds").row
    assert before["language"] == "de"
    assert "in German already" in correct(client, "de").json["error"]
    assert correct(client, '"><b>').status_code == 400

    assert correct(client, "nl").status_code == 200
    after = client.get("/api/v1/papers/guilds").json
    assert (after["language"], after["sentences"]) == ("nl", before["sentences"])
    assert paper_page(project, "guilds").row.checksum == row.checksum
    assert [each.label for each in labelled(project, "guilds").labels] == ["AIM", "OWN"]
    page = client.get("/papers/paper?key=guilds").text
    assert "Changed the language from German to Dutch" in page
    assert '<p dir="auto" lang="nl">' in page


def test_only_the_lead_corrects_it(project, ann, client_of):
    bring_in_text(project, "guilds", GERMAN)
    assign(project, ["guilds"], "ann", "zones", False)
    assert correct(client_of("ann"), "nl").status_code == 403


def test_the_data_card_names_the_languages(project, lead, paper):
    bring_in_text(project, "guilds", GERMAN)
    bring_in_text(project, "parks", [["绿地可以降低气温。"]])  # not labelled, so not released
    assign(project, ["guilds", paper], "lead", "zones", False)
    give_labels(project, lead, "guilds", ["AIM", "OWN"])
    give_labels(project, lead, paper, ["OWN"] * 8)
    bundle = Bundle(project, "--scheme", "zones")
    assert sorted(bundle.manifest["languages"]) == ["de", "en"]
    assert "German (1 paper)" in bundle.card
    assert "English (1 paper)" in bundle.card
