"""The public corpora as the learner takes them, each with the part that is set aside."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.template import shipped_scheme
from annotator.learning.folds import assign_folds
from annotator.services.learner.evaluation import read_labelled
from benchmarks.harness import corpus_path

_PARTS_SEED = 7  # unrelated to the folds, which use 0

# How the twelve functions coarsen to the Michigan corpus's six purposes.
PURPOSES = {
    "Criticizing": ("Weak", "CoCo-"),
    "Comparison": ("CoCoGM", "CoCoR0", "CoCoXY", "PSim"),
    "Use": ("PUse",),
    "Basis": ("PBas", "PModi"),
    "Substantiating": ("PSup",),
    "Neutral": ("Neut", "PMot"),
}
_ACL_ARC = ("Background", "Uses", "CompareOrContrast", "Motivation", "Extends", "Future")
_MULMS = (
    "Motivation Background PriorWork Experiment Preparation Characterization Explanation Results "
    "Conclusion"
)
_RAAMOVE = ("BAC", "GAP", "PUR", "MTD", "RST", "CLN", "CTN", "IMP")
_MULTICITE = "background motivation uses extends similarities differences future_work"


@dataclass(frozen=True)
class Corpus:
    name: str
    scheme: Scheme
    papers: Sequence[LabelledPaper]

    @property
    def aside(self) -> list[LabelledPaper]:
        """The third of the papers on which no setting is chosen and no error is studied."""
        return third(self.papers, 0)

    @property
    def development(self) -> list[LabelledPaper]:
        aside = {each.paper.id for each in self.aside}
        return [each for each in self.papers if each.paper.id not in aside]


def third(papers: Sequence[LabelledPaper], number: int) -> list[LabelledPaper]:
    parts = assign_folds((each.paper.id for each in papers), 3, _PARTS_SEED)
    return [each for each in papers if parts[each.paper.id] == number]


def az() -> Corpus:
    return _read("az", shipped_scheme("zones"), corpus_path("az"))


def acl_arc() -> Corpus:
    return _read("acl-arc", _bare(_ACL_ARC), corpus_path("citations", "acl-arc.csv"))


def umich() -> Corpus:
    return _read("umich", _bare(tuple(PURPOSES)), corpus_path("citations", "umich.csv"))


def scicite() -> Corpus:
    scheme = _bare(("background", "method", "result"))
    return _read("scicite", scheme, corpus_path("citations", "scicite.csv"))


def raamove() -> Corpus:
    return _read("raamove", _bare(_RAAMOVE, "sentence"), corpus_path("zones", "raamove.csv"))


def mulms() -> Corpus:
    return _read("mulms-az", _several(_MULMS, "sentence"), corpus_path("zones", "mulms-az.csv"))


def multicite() -> Corpus:
    scheme = _several(_MULTICITE, "citation")
    return _read("multicite", scheme, corpus_path("citations", "multicite.csv"))


def _several(labels: str, unit: str) -> Scheme:
    tables = [{"name": name} for name in labels.split()]
    return Scheme.model_validate({"name": "sets", "unit": unit, "multiple": True, "labels": tables})


def _bare(labels: Sequence[str], unit: str = "citation") -> Scheme:
    """Names, and no cues or roles."""
    tables = [{"name": name} for name in labels]
    return Scheme.model_validate({"name": "purposes", "unit": unit, "labels": tables})


def _read(name: str, scheme: Scheme, path: Path) -> Corpus:
    return Corpus(name, scheme, list(read_labelled([path], scheme)))
