"""Explore keeps people's labels, stances inferred from a zone, and guesses apart."""

import json

import pytest
from lxml import etree

from annotator.services.exploring.refresh import refresh
from annotator.services.study.assignments import assign
from tests.support.exploring.corpus import bring_in_corpus, suggest
from tests.support.exploring.pages import answer, link_to, page, sentences, table, words
from tests.support.exploring.papers import citing
from tests.support.studies import add_person, bring_in, give_labels, run

APART = "1 labelled, 1 inferred from a zone and 1 guessed"


@pytest.fixture
def client(project, client):
    """Varga is criticised by a label in `critic`, a zone in `zoned` and a guess in `guessed`."""
    bring_in_corpus(project)
    texts = ["Varga (2016) timed thrushes.", "The clocks were wrong.", "Lund (2001) agrees."]
    bring_in(project, citing(texts, id="zoned", title="Clocks", authors=("Jo Park",)))
    texts = ["Varga (2016) heard little.", "Varga (2016) slept."]
    bring_in(project, citing(texts, id="guessed", title="Sleep", authors=("Al Diaz",)))
    ana = add_person(project, "ana")
    assign(project, ["zoned"], "ana", "zones")
    give_labels(project, ana, "zoned", {"s2": "CONTRAST"})
    suggest(project, "zoned", "citations", c1="Neut")
    suggest(project, "guessed", "citations", c1="Weak", c2="Weak")
    refresh(project)
    client.post("/explore/include")
    return client


def varga(client):
    return page(client, link_to(page(client, "/explore/works"), "Varga 2016"))


def tabs(found):
    return [words(each) for each in found.xpath("//nav[@aria-label='Kind of citation']/a")]


def test_a_work_s_page_says_what_each_count_rests_on(client):
    assert answer(varga(client)).startswith(
        f"It is cited by 4 papers of other authors. Papers that criticise or contrast it: {APART}. "
        "Papers that build on it or agree with it: 1 guessed."
    )


def test_no_tab_changes_a_count(client):
    first = varga(client)
    assert tabs(first) == [
        "All (4)",
        "Who criticises or contrasts it 1 labelled 1 inferred from a zone 1 guessed",
        "Who builds on it 1 guessed",
        "Who mentions it (0)",
        "Self-citations (1)",
    ]
    for name in ("Self-citations", "Who criticises", "Who builds", "Who mentions", "Weak"):
        other = page(client, link_to(first, name))
        assert (tabs(other)[:5], answer(other)) == (tabs(first), answer(first))
    assert tabs(other)[5] == "Weak 1 labelled 1 guessed"


def test_a_stance_from_a_zone_is_not_counted_as_labelled(project, client):
    [cell] = page(client, "/explore/works?q=varga").find_class("contrastive")
    assert words(cell) == "1 labelled 1 inferred from a zone 2 guessed"
    row = table(project, client, "works")[0]
    assert [row[f"contrastive_{each}"] for each in ("gold", "zone", "model")] == ["1", "1", "2"]
    rows = {row["item"]: row for row in table(project, client, "citations")}
    columns = ("function_source", "stance", "stance_from", "stance_source")
    assert [rows["zoned/c1"][each] for each in columns] == [
        "model",
        "contrastive",
        "CONTRAST",
        "zone",
    ]
    [work] = json.loads(run(project, "index", "varga", "--json").stdout)["works"]
    assert work["stances"]["contrastive"] == {"gold": 1, "zone": 1, "model": 2}
    assert json.loads(run(project, "map", "zoned", "--json").stdout)["cites"][0]["source"] == "zone"


def test_a_map_states_no_guess_as_fact(client):
    found = page(client, "/explore/map?key=follower")
    assert answer(found) == (
        "It cites 2 works. Works that it contrasts itself with: 1 labelled. "
        "Works that it continues or agrees with: 1 guessed."
    )
    stances = [words(each) for each in found.find_class("stance")]
    assert stances == ["contrastive", "perhaps continuative"]


def test_a_drawing_has_a_line_and_a_count_for_each_source(client):
    dashes = set()
    for key, legend in (
        ("follower", {"Contrastive: 1 labelled", "Continuative: 1 guessed"}),
        ("zoned", {"Contrastive: 1 inferred from a zone", "Neutral: none"}),
    ):
        root = etree.fromstring(client.get(f"/explore/svg?key={key}").data)
        assert legend <= set(root.itertext())
        links = root.xpath("//*[contains(@d, 'C')][@marker-end != 'url(#neutral)']")
        dashes |= {each.get("stroke-dasharray") for each in links}
    assert len(dashes) == 3


def test_search_and_summaries_give_the_two_apart(project, client):
    found = page(client, "/explore?label=CONTRAST")
    assert answer(found) == "3 sentences in 3 papers: 2 labelled and 1 guessed by the model."
    assert "CONTRAST 2 labelled 1 guessed" in map(words, found.xpath("//figcaption"))
    said = run(project, "search", "--scheme", "zones", "--label", "CONTRAST").stdout
    assert "3 sentences in 3 papers: 2 labelled and 1 guessed." in said
    assert len(sentences(page(client, "/explore?label=CONTRAST&source=gold"))) == 2
    suggest(project, "zoned", "zones", s3="CONTRAST")
    apart = "2 shown, of 1 labelled and 1 guessed"
    assert apart in words(page(client, "/explore/summary?key=zoned"))
    assert apart in run(project, "summary", "zoned").stdout


def test_one_person_s_label_is_not_called_gold(project, client):
    routes = ["", "/works", "/map?key=zoned", "/summary?key=zoned"]
    texts = [words(page(client, f"/explore{each}")) for each in routes] + [words(varga(client))]
    for command in (["search", "--scheme", "zones"], ["index"], ["summary", "zoned"]):
        texts.append(run(project, *command).output)
    assert all("labelled" in each and "gold" not in each.lower() for each in texts)
