"""What the learner reads in papers that are not in English."""

from dataclasses import replace
from random import Random

from annotator.learning.evidence_cues import phrase_of
from annotator.learning.features import extract, signal_column
from annotator.learning.lexicon import load_lexicon
from annotator.learning.signals import GROUPS
from annotator.learning.training import train
from tests.support.learning.papers import ZONES, guessed, own_scheme, with_gold
from tests.support.studies import small_paper


def features(paper, scheme=ZONES, own=None):
    return extract(paper, "sentence", load_lexicon(scheme, own or {}), frozenset(GROUPS))


def quoted(paper, *lexicon):
    text = paper.sentences[0].text
    return {text[each.start : each.end] for each in features(paper, *lexicon).clues[0]}


def test_english_phrases_are_found_only_in_english():
    paper = small_paper(
        "p", [["Das Problem ist also neu, und Tests in contrast sind hier selten."]]
    )
    assert paper.language == "de"
    assert quoted(paper) == set()
    assert quoted(replace(paper, stored_language="en"))


def test_a_projects_own_phrases_are_found_in_any_language():
    paper = small_paper("p", [["因此本文提出一种新的方法，效果很好。"]])
    own = {"mine.toml": '[phrases]\nGOOD_RESULT = ["效果很好"]'}
    assert quoted(paper, own_scheme(cues=["本文提出"]), own) == {"本文提出", "效果很好"}
    assert phrase_of("本文提出，") == tuple("本文提出")


def test_the_heading_counts_in_any_language():
    paper = small_paper("p", [["Мы измерили температуру воздуха в десяти парках города."]])
    paper = replace(paper, sections=(replace(paper.sections[0], title="Материалы и методы"),))
    assert features(paper).present[0, signal_column("heading=method")]


def test_chinese_is_learnt_from_words_inside_its_sentences():
    words = {"RED": "红色", "GREEN": "绿色", "BLUE": "蓝色"}

    def paper(name):
        draw = Random(name)
        labels = draw.choices(list(words), k=20)
        around = ["".join(draw.sample("我们这个城市的公园里有很多大小房子", 5)) for _ in range(21)]
        texts = [f"{around[n]}{words[x]}{around[n + 1]}。" for n, x in enumerate(labels)]
        return small_paper(name, [texts]), labels

    model = train(own_scheme(), [with_gold(*paper(f"p{n}")) for n in range(4)])
    unseen, labels = paper("new")
    assert guessed(model, unseen) == labels
