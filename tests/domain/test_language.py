"""The language files, and telling a paper's language."""

import re
import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest

from annotator.domain.evidence import Evidence, locate
from annotator.domain.language import known_languages, pattern, word_count
from annotator.domain.language_detection import detect_language
from tests.support.studies import small_paper

GERMAN = "Die Zünfte wuchsen stark, und der Rat der Stadt setzte ihre Preise jedes Jahr neu fest."
ENGLISH = "The guilds grew quickly, and the council of the town fixed their prices every year."


def file_of(code):
    return tomllib.loads((files("annotator.domain") / f"languages/{code}.toml").read_text("utf-8"))


@pytest.mark.parametrize("code", known_languages())
def test_a_language_file_has_only_known_lists_and_sound_phrases(code):
    english, traits = file_of("en"), {"ordinal_stops", "capital_nouns", "stops"}
    tables = file_of(code)
    assert tables.pop("name")
    for table, lists in tables.items():
        assert set(lists) - traits <= set(english[table])
        for key in set(lists) - traits:
            assert type(lists[key]) is type(english[table][key]), key
            if table in ("headings", "citations") and isinstance(lists[key], list):
                assert not re.fullmatch(pattern(lists[key]), ""), key


def test_the_notation_of_phrases():
    phrases = re.compile(pattern(["[list of] (work[s]|sources) [cited]", "u. a.", "annex *"]))
    fitting = ["works", "list of sources cited", "u.a.", "u. a.", "annex", "annex b: forms"]
    others = ["list of", "workscited", "uxax", "annexation"]
    assert list(filter(phrases.fullmatch, fitting + others)) == fitting


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        ([ENGLISH] * 10 + [GERMAN] * 200, "de"),
        ([GERMAN] * 10 + [ENGLISH] * 200, "en"),
        (["绿地可以降低气温。"], "zh"),
        (["Miasta rosły szybko, a rada co roku ustalała ceny chleba i piwa."], "pl"),
        (["Van der Berg and von Humboldt (1999)"], "en"),
        (["12 + 3", "\ud800"], "en"),
        ([], "en"),
    ],
)
def test_the_language_is_that_of_most_words_or_else_english(texts, language):
    assert detect_language(texts) == language


def test_a_paper_that_was_stored_without_a_language_has_that_of_its_text():
    paper = small_paper("guilds", [[GERMAN]])
    assert (paper.stored_language, paper.language) == ("", "de")
    assert replace(paper, stored_language="nl").language == "nl"


def test_chinese_is_counted_and_found_by_its_characters():
    assert word_count("本文用 BERT 模型，很好。") == 8
    paper = small_paper("parks", [["因此本文提出用BERT模型。"]])
    assert locate(paper, "s1", Evidence("本文提出")) == Evidence("本文提出", "s1", 2, 6)
    assert locate(paper, "s1", Evidence("bert")) == Evidence("BERT", "s1", 7, 11)
    assert locate(paper, "s1", Evidence("ber")).sentence is None
