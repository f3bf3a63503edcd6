"""Finding stored sentences among the letters of pages."""

import random
import textwrap

import pytest

from annotator.domain.printed.letters import letters, lines_of_letters
from annotator.domain.printed.placing import Placing
from tests.support.studies import small_paper

OWLS = "Owls hunt over the wet meadows after dark."
BATS = "Bats leave their roosts a little before the sun has set."


def found(sentences, *pages):
    """The letters that are marked for each unit, as (page, letters)."""
    stretches = Placing(
        small_paper("p", [sentences]), list(map(lines_of_letters, pages))
    ).stretches()
    return {
        key: [(x.page, letters(pages[x.page - 1])[x.start : x.end]) for x in own]
        for key, own in stretches.items()
    }


@pytest.mark.parametrize(
    ("stored", "printed"),
    [
        (
            "The first flux was 10⁶ for Ca²⁺ (p < .001).",
            "The ﬁrst ﬂux was 106 for Ca21 (p , .001).",
        ),
        (
            "Erdős met Müller in a café near the river.",
            "Erd˝os met M¨uller in a caf´e near the riv-\ner.",
        ),
        ("Всё это показано в работе Иванова.", "Всё это пока-\nзано в работе Иванова."),
        (
            "我们提出了一种新的方法，并在１２个数据集上验证。",
            "我们提出了一种新的方\n法, 并在 12 个数据集上验证.",
        ),
        (
            "We corrected a word that the reader had misread.",
            "We corrected a wrod that the reader had misread.",
        ),
    ],
)
def test_a_sentence_is_found_however_its_signs_were_read(stored, printed):
    marked = found([OWLS, stored, BATS], f"{OWLS} {printed} {BATS}")["s2"]
    assert "".join(text for _, text in marked) == letters(printed)


def test_what_interrupts_a_sentence_is_not_marked_though_it_begins_alike():
    pages = f"{OWLS} Bats leave their roosts a little before\nTable 1", "The Owl\nthe sun has set."
    assert found([OWLS, BATS], *pages)["s2"] == [
        (1, letters("Bats leave their roosts a little before")),
        (2, "thesunhasset"),
    ]


def test_a_repeated_sentence_is_marked_where_its_neighbours_are():
    marked = found([OWLS, BATS, OWLS], f"{OWLS} {BATS}", f"Running head\n{OWLS}")
    assert [marked[key][0][0] for key in ("s1", "s2", "s3")] == [1, 1, 2]


def test_a_citation_is_marked_alone():
    text = "Blackbirds sing early, as Varga (2016) showed."
    assert found([OWLS, text], OWLS, text)["c1"] == [(2, "varga2016")]


def test_a_sentence_that_is_not_printed_has_no_mark_and_its_neighbours_page():
    sentences = [OWLS, BATS, "Quite unrelated; typed by Max."]
    assert set(found(sentences, OWLS, BATS)) == {"s1", "s2"}
    placing = Placing(small_paper("p", [sentences]), [letters(OWLS), "", letters(BATS)])
    assert placing.first_pages() == {"s1": 1, "s2": 3, "s3": 3}
    assert Placing(small_paper("p"), []).first_pages() == {}


@pytest.mark.parametrize("seed", range(20))
def test_pages_in_any_order_with_line_numbers_give_each_sentence_its_own_letters(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abdeiklmnorstu", k=chance.randint(2, 9))) for _ in range(300)]
    sentences = [" ".join(chance.choices(words, k=chance.randint(3, 30))) + "." for _ in range(40)]
    lines = [f"{at} {x}" for at, x in enumerate(textwrap.wrap(" ".join(sentences), 70), 1)]
    pages = ["\n".join(["2024", *lines[at : at + 12]]) for at in range(0, len(lines), 12)]
    chance.shuffle(pages)
    marked = found(sentences, *pages)
    assert ["".join(x for _, x in own) for own in marked.values()] == list(map(letters, sentences))
