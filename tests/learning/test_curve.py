from annotator.learning.curve import learning_curve
from annotator.learning.options import Options
from tests.support.learning.papers import COLOURS, corpus


def test_the_curve_rises_from_the_cues():
    curve = learning_curve(COLOURS, corpus(8), 96, 2, Options())
    assert [each["labels"] for each in curve["points"]] == [0, 24, 48]
    assert curve["points"][0]["kappa"] < 0 < curve["points"][-1]["kappa"]
    assert curve["text-only"]["kappa"] > 0.9


def test_there_is_none_for_one_paper_or_when_labels_wait():
    assert learning_curve(COLOURS, corpus(1), 24, 2, Options()) is None
    assert learning_curve(COLOURS, corpus(4), 48, 2, Options(), lambda: True) is None
