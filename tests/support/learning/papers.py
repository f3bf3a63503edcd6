"""Small labelled papers of invented sentences, from which a model can learn in a moment."""

from pathlib import Path
from random import Random

from annotator.domain.label import Gold, Label
from annotator.domain.scheme import Scheme, parse_scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.analysis import analyse
from annotator.learning.lexicon import load_lexicon
from tests.support.studies import small_paper

_SCHEMES = Path(__file__).parents[3] / "schemes"
ZONES, CITATIONS = (
    parse_scheme(name, (_SCHEMES / f"{name}.toml").read_text("utf-8"))
    for name in ("zones", "citations")
)
WORDS = {
    "RED": ("cherry", "ruby", "brick", "poppy"),
    "GREEN": ("moss", "fern", "lime", "jade"),
    "BLUE": ("sky", "sea", "denim", "sapphire"),
}
_FILLERS = ("door", "cup", "road", "field", "lamp", "boat", "wall", "coat", "box", "hill")


def own_scheme(labels=tuple(WORDS), unit="sentence", **first):
    """`first` holds more keys for the first label."""
    tables = [{"name": name} for name in labels]
    tables[0] |= first
    return Scheme.model_validate({"name": "colours", "unit": unit, "labels": tables})


COLOURS = own_scheme()


def coloured(name, length=24, telling=1.0, run=4):
    """A paper with gold. Labels come in runs, and the share `telling` has a word that shows it."""
    draw = Random(name)
    labels = [label for _ in range(length // run) for label in [draw.choice(list(WORDS))] * run]
    texts = [
        f"The {draw.choice(WORDS[label] if draw.random() < telling else _FILLERS)} stood by "
        f"the {' '.join(draw.sample(_FILLERS, 3))}."
        for label in labels
    ]
    return with_gold(small_paper(name, [texts]), labels)


def corpus(papers=6, **options):
    return [coloured(f"paper{number}", **options) for number in range(papers)]


def with_gold(paper, labels, unit="sentence"):
    gold = (
        Gold(e.id, label, "imported") for e, label in zip(paper.units(unit), labels, strict=False)
    )
    return LabelledPaper(paper, decisions=tuple(gold))


def said(paper, *labels):
    """Each label is (unit, annotator, label), with an optional dict of more fields."""
    return LabelledPaper(paper, tuple(Label(*each[:3], **dict(*each[3:])) for each in labels))


def guessed(model, paper):
    return [each.guesses[0].label for each in model.suggest(paper)]


def analysed(text, lexicons=None):
    return analyse(load_lexicon(ZONES, lexicons or {}), text)
