import pytest
from lxml import etree

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.exploring.citation_map import citation_map
from annotator.exploring.map_drawing import draw_map
from annotator.exploring.meanings import choose
from annotator.exploring.mentions import find_mentions
from annotator.exploring.verdicts import Verdict
from tests.support.exploring.papers import CITATIONS, ZONES, citing, verdicts

PAPER = citing(
    [
        "Varga (2016) recorded blackbirds.",
        "That survey could not separate light from noise.",
        "We use the detector of Okafor (2019).",
    ],
    ["Lamps are no better."],
)


def links(paper, functions, zones=None):
    mentions = find_mentions(
        paper, verdicts(CITATIONS, **functions), verdicts(ZONES, **zones or {})
    )
    return {each.name: each for each in citation_map(paper, mentions).cites}


def drawn(paper, functions, cards=None):
    mentions = find_mentions(paper, verdicts(CITATIONS, **functions), None)
    root = etree.fromstring(draw_map(citation_map(paper, mentions), cards))
    return root, root.xpath("//*[starts-with(@class, 'link ')]")


def test_a_link_shows_the_sentence_with_its_evidence():
    weak = Verdict("Weak", "gold", evidence=Evidence("could not", "s2", 12, 21))
    found = links(PAPER, {"c1": weak, "c2": "PUse"})
    assert [each.stance for each in found.values()] == ["contrastive", "continuative"]
    assert found["Varga 2016"].best.quote.pieces[:2] == ("That survey ", "could not")
    assert found["Okafor 2019"].best.quote.pieces[1] == "Okafor (2019)"


def test_a_gold_zone_outweighs_a_guessed_function_but_not_a_gold_one():
    best = links(PAPER, {"c1": ("Neut", 0.9)}, {"s2": "CONTRAST"})["Varga 2016"].best
    assert (best.stance, best.quote.sentence, best.is_guess) == ("contrastive", "s2", False)
    best = links(PAPER, {"c1": "Neut"}, {"s2": "CONTRAST"})["Varga 2016"].best
    assert (best.stance, best.quote.sentence) == ("neutral", "s1")


def test_a_zone_says_nothing_of_a_work_beyond_the_next_citation_or_the_paragraph():
    found = links(PAPER, {}, {"s3": "BASIS", "s4": "CONTRAST"})
    assert (found["Varga 2016"].stance, found["Okafor 2019"].stance) == ("neutral", "continuative")


def test_gold_stands_for_a_work_before_a_guess_and_a_verdict_before_a_mention():
    paper = citing(["See Varga (2016).", "Varga (2016) erred.", "We follow Varga (2016)."])
    [link] = links(paper, {"c1": "Neut", "c2": ("Weak", 0.99), "c3": "PBas"}).values()
    assert [each.citation for each in link.mentions] == ["c3", "c2", "c1"]


def test_a_bare_name_means_the_work_that_was_last_cited():
    paper = citing(["Varga (2010) counted.", "Varga (2016) listened.", "Varga's method fails."])
    found = links(paper, {"c3": "Weak"})
    assert (found["Varga 2010"].stance, found["Varga 2016"].stance) == ("neutral", "contrastive")


def test_stances_differ_in_more_than_colour_and_guesses_are_dashed():
    paper = citing(["Varga (2016) erred.", "We use Okafor (2019).", "See Lund (2001)."])
    root, _ = drawn(paper, {"c1": "Weak", "c2": ("PUse", 0.8), "c3": "Neut"})
    curves = root.xpath("//*[@marker-end and contains(@d, 'C')]")
    dashed = {each.get("marker-end"): bool(each.get("stroke-dasharray")) for each in curves}
    assert dashed == {
        "url(#contrastive)": False,
        "url(#continuative)": True,
        "url(#neutral)": False,
    }
    assert len({each[0].get("d") for each in root.iter("{*}marker")}) == 3


def test_works_that_share_a_sentence_leave_room_for_other_sentences():
    paper = citing(["Aho (2001), Berg (2002) and Cho (2003) erred.", "So did Dahl (2004)."])
    _, nodes = drawn(paper, dict.fromkeys(["c1", "c2", "c3", "c4"], "Weak"), cards=2)
    cards = [each for each in nodes if each.find("{*}rect") is not None]
    assert [each.findtext("{*}text") for each in cards] == ["Aho 2001", "Dahl 2004"]


def test_any_text_stays_text_in_the_drawing():
    paper = citing(["Varga (2016) wrote </text><script>&\x00\x0b."], title="<b>\x01")
    root, [node] = drawn(paper, {})
    assert "</text><script>&" in "".join(node.itertext())
    assert not root.xpath("//*[local-name() = 'script' or local-name() = 'b']")


def test_a_scheme_that_does_not_say_what_its_labels_mean_is_told_what_to_add():
    with pytest.raises(UserError, match=r"schemes/citations.toml, add \[groupings.links\]"):
        choose([ZONES, CITATIONS.model_copy(update={"groupings": {}})], "citation")


def test_a_long_name_keeps_its_year_and_its_mark():
    _, [node] = drawn(citing([f"See Wollstonecraft{'m' * 30} (2016*)."]), {}, cards=0)
    assert node.findtext("{*}text").endswith("… 2016*")
