from annotator.exploring.summary import summarise
from tests.support.exploring.papers import ZONES, citing, verdicts

PAPER = citing(
    [
        "Songbirds sing around dawn.",
        "We test whether lamps wake robins.",
        "Varga (2016) recorded blackbirds.",
        "That survey mixed light with noise.",
        "We use the detector of Okafor (2019).",
        "We tested whether lamps wake robins.",
        "Our second goal concerns traffic.",
    ]
)
LABELS = {"s1": "BACKGROUND", "s2": "AIM", "s3": "OTHER", "s4": "CONTRAST", "s5": "BASIS"}


def chosen(labels, length, **options):
    lines = summarise(PAPER, verdicts(ZONES, **labels), length, **options).lines
    return {part: [line.sentence for line in each] for part, each in lines.items()}


def test_the_parts_take_turns_up_to_the_length():
    labels = LABELS | {"s7": ("AIM", 0.9)}
    assert chosen(labels, 1) == {"aim": ["s2"], "contrast": [], "basis": []}
    assert chosen(labels, 3) == {"aim": ["s2"], "contrast": ["s4"], "basis": ["s5"]}
    assert chosen(labels, 99) == {"aim": ["s2", "s7"], "contrast": ["s4"], "basis": ["s5"]}


def test_background_comes_on_request():
    assert chosen(LABELS, 4, background=True)["background"] == ["s1"]


def test_gold_comes_before_a_sure_guess():
    assert chosen({"s2": ("AIM", 1.0), "s7": "AIM"}, 1)["aim"] == ["s7"]


def test_a_sentence_that_repeats_another_comes_last():
    aims = chosen({"s2": "AIM", "s6": "AIM", "s7": "AIM"}, 2)["aim"]
    assert aims in (["s2", "s7"], ["s6", "s7"])


def test_a_contrast_without_a_citation_names_the_work_before_it():
    [line] = summarise(PAPER, verdicts(ZONES, **LABELS)).lines["contrast"]
    assert line.about == ("Varga 2016",)
