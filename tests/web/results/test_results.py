"""The Results page: its numbers' sentences, its empty states, and blindness."""

from io import BytesIO

from lxml import html
from openpyxl import load_workbook

from annotator.services.core.blindness import has_seen
from annotator.services.core.papers import list_papers
from annotator.services.exploring.hidden_from_lead import include_reserved
from annotator.services.learner.training import train_scheme
from annotator.services.results import settled_labels
from annotator.services.results.counted import counted_units
from annotator.services.study.assignments import assign
from annotator.services.study.scope import draw_sample
from tests.support.results import BIRDS, add_paper, add_two_disciplines
from tests.support.studies import give_labels, page_words, submit


def link(reply, text):
    return html.fromstring(reply.text).xpath("//main//a[normalize-space()=$x]/@href", x=text)[0]


def seen(project, lead):
    with project.database.read() as session:
        return {row.key for row in list_papers(project) if has_seen(session, lead.id, row.id)}


def test_every_count_opens_as_many_sentences(project, lead, client):
    add_two_disciplines(project)
    include_reserved(project, lead)
    page = html.fromstring(client.get("/results?by=section&grouping=attribution").text)
    counts = page.xpath("//table[contains(., 'Sentences')]//a[not(contains(., 'of'))]")
    counts = [each for each in counts if each.text.isdecimal()]
    assert len(counts) == 8
    for each in counts:
        listed = html.fromstring(client.get(each.get("href")).text).xpath(
            "//ol[@class='sentences']/li"
        )
        assert len(listed) == min(int(each.text), 25)


def test_of_several_groups_the_lead_picks_two(project, client):
    add_two_disciplines(project)
    assert "against" not in page_words(client.get("/results?by=year&first=bats&second=birds"))
    reply = client.get("/results?by=year&first=2019&second=2011")
    assert "2019 and 2011 differ most in OWN: 63% against 38%." in page_words(reply)
    assert "Share in 2019,Share in 2011" in client.get(link(reply, "CSV")).text


def test_every_caveat_of_a_page_is_in_each_of_its_downloads(project, ann, client):
    add_two_disciplines(project)
    add_paper(project, "wrens", year=1995)
    assign(project, ["wrens"], "ann", "zones")
    give_labels(project, ann, "wrens", ["OWN"])
    for address in ("/results/moves?by=year", "/results?by=year"):
        page = html.fromstring(client.get(address).text)
        caveats = [each.text.strip() for each in page.xpath("//p[contains(@class, 'notice')]")]
        assert len(caveats) > 1
        for file in page.xpath("//a[@download][not(contains(@href, 'strips'))]/@href"):
            text = words_of(client.get(file).data, file)
            assert [each for each in caveats if each not in text] == []
    assert "interval" not in client.get("/results/download?by=year&format=svg").text


def words_of(content, address):
    if "xlsx" in address:
        return str(list(load_workbook(BytesIO(content)).active.values))
    if "svg" in address:
        return " ".join(" ".join(html.fromstring(content).itertext()).split())
    return content.decode().replace("\\%", "%")


def test_each_state_says_what_to_do_next(project, client):
    assert "Add papers" in page_words(client.get("/results"))
    add_paper(project, "wrens")
    assert "Give the papers out" in page_words(client.get("/results"))
    add_paper(project, "robins", BIRDS)
    reply = client.get("/results")
    assert "Only 8 of 16 sentences" in page_words(reply)
    assert "interval" not in page_words(reply)
    assert link(reply, "Draw a sample") == "/scope/zones#sample"


def test_a_blind_lead_gets_no_label_of_that_paper_until_they_confirm(project, lead, ann, client):
    add_paper(project, "robins", BIRDS)
    add_paper(project, "wrens")
    assign(project, ["wrens"], "lead", "citations", blind=True)
    assign(project, ["wrens"], "ann", "zones")
    give_labels(project, ann, "wrens", ["TEXTUAL"] * 8)
    reply = client.get("/results")
    assert "leaves out the labels on 1 paper that you are still labelling blind" in page_words(
        reply
    )
    assert "TEXTUAL,0," in client.get(link(reply, "CSV")).text
    assert "0 sentences" in page_words(client.get("/results/sentences?label=TEXTUAL"))
    assert seen(project, lead) == set()
    submit(client, client.get(link(reply, "Include them")), "Look anyway")
    assert "commonest label is TEXTUAL" in page_words(client.get(link(reply, "Include them")))


def test_a_blind_leads_own_labels_count(project, lead, client):
    add_paper(project, "wrens")
    assign(project, ["wrens"], "lead", "zones", blind=True)
    give_labels(project, lead, "wrens", ["TEXTUAL"] * 8)
    assert "commonest label is TEXTUAL" in page_words(client.get("/results"))
    assert seen(project, lead) == set()


def test_a_blind_lead_gets_no_guess(project, lead, client):
    add_paper(project, "robins", BIRDS)
    add_paper(project, "larks", BIRDS)
    add_paper(project, "wrens")
    draw_sample(project, "zones", 20, seed=1)
    train_scheme(project, "zones")
    assert counted_units(project, lead, "zones").units.chances is not None
    assign(project, ["wrens"], "lead", "zones", blind=True)
    assert counted_units(project, lead, "zones").units.chances is None
    assert "guesses are left out until you hand in" in page_words(client.get("/results"))


def test_sentences_of_papers_that_a_lead_may_yet_label_are_asked_for(project, lead, client):
    add_paper(project, "robins", BIRDS)
    reply = client.get("/results/sentences?label=AIM")
    assert "lamps alone" not in reply.text
    assert seen(project, lead) == set()
    assert "lamps alone" in client.get(submit(client, reply, "Include it anyway").location).text
    assert seen(project, lead) == {"robins"}


def test_so_are_results_by_paper(project, lead, client):
    add_paper(project, "robins", BIRDS)
    assert client.get("/results/download?by=document").status_code == 403
    submit(client, client.get("/results?by=document"), "Look anyway")
    assert "robins" in page_words(client.get("/results?by=document"))
    assert seen(project, lead) == {"robins"}


def test_a_long_count_shows_its_progress_and_no_old_number(project, client, monkeypatch):
    add_two_disciplines(project)
    monkeypatch.setattr(settled_labels, "_SECONDS_A_WRITE", 0)
    monkeypatch.setattr("annotator.web.views.results.results.PAGE_SECONDS", 0)
    replies = [client.get("/results") for _ in range(6)]
    assert [each.status_code for each in replies] == [202] * 5 + [200]
    assert "2 of 6 papers" in page_words(replies[1])
    assert "of 48 sentences" in page_words(replies[5])


def test_an_annotator_is_refused(ann, client_of):
    for path in ("/results", "/results/sentences", "/results/download"):
        assert client_of("ann").get(path).status_code == 403
