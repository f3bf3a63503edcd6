"""How well a named model matches the final labels: in words, with what it was scored against."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from annotator.domain.wording import counted, decimal, listed, percent
from annotator.results.table import Cell, Table, count_cell

_BASES = {
    "adjudicated": "settled on the Adjudication page",
    "imported": "imported as final",
    "unanimous": "on which all annotators agreed",
    "single": "from one annotator alone",
}
# The ways in which a final label can depend on the model. Each unit counts under its first.
SWAYS = {
    "shown": "an annotator had its suggestion on screen",
    "learner": "an annotator saw a suggestion of the project's model, which had its predictions",
    "settled": "the label was settled when Adjudication could show its label, or a guess that drew "
    "on it",
}
_FEW_PAPERS, _FEW_UNITS = 5, 200

Figures = Mapping[str, Any]


@dataclass(frozen=True)
class ModelScores:
    model: str
    unit: str
    multiple: bool
    figures: Figures  # as `learning.scores.score` gives them
    unswayed: Figures  # the same, without the units in `swayed`
    predicted: Mapping[str, int]  # by label, among the scored units
    bases: Mapping[str, int]  # of the scored units' final labels
    swayed: Mapping[str, int]  # units, by the keys of `SWAYS`
    papers: int
    missing: int  # units with a final label and no prediction
    disputed: int  # units with a prediction and a disagreement that is not settled
    withheld: int  # papers with labels, on which the reader is blind

    @property
    def units(self) -> int:
        return sum(self.bases.values())

    @property
    def answer(self) -> str:
        if not self.units:
            return f"No {self.unit} here has both a final label and a prediction of {self.model}."
        what = "exactly the final labels" if self.multiple else "the final label"
        said = (
            f"{self.model} gives {what} for {percent(self.figures['accuracy'])} of "
            f"{counted(self.units, self.unit)} in {counted(self.papers, 'paper')}. "
            f"Its F is {self._f(self.figures)}."
        )
        if not self.missing:
            return said
        of_all = self.figures["accuracy"] * self.units / (self.units + self.missing)
        return (
            f"{said} It gave no label to {self.missing:,} more. Counting those as wrong, it "
            f"matches {percent(of_all)}."
        )

    def _f(self, figures: Figures) -> str:
        mean = f"{decimal(figures['macro_f'])} for the average label"
        if self.multiple:
            return f"{decimal(figures['micro_f'])} for all labels together, and {mean}"
        return mean

    @property
    def dependence(self) -> str:
        """How the final labels are known to depend on the model, if they are."""
        if not (count := sum(self.swayed.values())):
            return ""
        ways = [f"for {self.swayed[x]:,} {how}" for x, how in SWAYS.items() if self.swayed.get(x)]
        rest = "No independent ones are left to check that on."
        if others := self.units - count:
            rest = (
                f"On the other {counted(others, self.unit)} it matches "
                f"{percent(self.unswayed['accuracy'])}, and its F is {self._f(self.unswayed)}."
            )
        return (
            f"{self.model} may look better than it is, since the final labels of "
            f"{counted(count, self.unit)} are not independent of it: {'; '.join(ways)}. {rest}"
        )

    @property
    def notes(self) -> list[str]:
        """What was scored and what was not."""
        said = []
        if self.units:
            bases = [f"{self.bases[x]:,} {how}" for x, how in _BASES.items() if self.bases.get(x)]
            said.append(f"Scored against the final labels, as an export has them: {listed(bases)}.")
        left_out = [
            (self.missing, self.unit, "with a final label but no prediction"),
            (self.disputed, "disagreement", "not yet settled"),
            (self.withheld, "paper", "that the lead is still labelling blind"),
        ]
        if phrases := [f"{counted(count, noun)} {why}" for count, noun, why in left_out if count]:
            said.append(f"Leaves out {listed(phrases)}.")
        if not self.units:
            return said
        if self.papers < _FEW_PAPERS or self.units < _FEW_UNITS:
            said.append(f"With so few {self.unit}s or papers, it may do differently on others.")
        if not self.dependence:
            said.append(
                "Nobody is recorded as having seen its predictions for them while labelling."
            )
        return [
            *said,
            "Annotator cannot know what happened elsewhere. The model looks better than it is if "
            "it was trained on these papers, if it or its prompt was chosen by these labels, or if "
            "people saw its answers.",
        ]

    def table(self) -> Table:
        labels = self.figures["labels"]
        rows = [
            _row(name, x["count"], self.predicted.get(name, 0), x["precision"], x["recall"], x["f"])
            for name, x in labels.items()
        ]
        if labels:
            means = (fmean(x[key] for x in labels.values()) for key in ("precision", "recall", "f"))
            rows.append([Cell("The average label (macro)"), Cell(), Cell(), *map(_figure, means)])
        if labels and self.multiple:
            given, guessed = sum(x["count"] for x in labels.values()), sum(self.predicted.values())
            right = sum(x["recall"] * x["count"] for x in labels.values())
            pooled = right / guessed, right / given, self.figures["micro_f"]
            rows.append(_row("All labels together (micro)", given, guessed, *pooled))
        columns = ["Label", "In the final labels", "From the model", "Precision", "Recall", "F"]
        method = (
            "Precision is how often the model is right when it gives a label. Recall is the share "
            f"of the {self.unit}s with that final label that it finds. F combines the two, and 1 "
            "is perfect. The average counts a dash as 0."
        )
        note = " ".join(filter(None, [self.answer, self.dependence, *self.notes, method]))
        return Table(
            "scores", f"{self.model} against the final labels", columns, rows, method, note
        )


def _row(
    name: str, given: int, guessed: int, precision: float, recall: float, f: float
) -> list[Cell]:
    shares = precision if guessed else None, recall if given else None, f
    return [Cell(name), count_cell(given), count_cell(guessed), *map(_figure, shares)]


def _figure(value: float | None) -> Cell:
    return Cell("–") if value is None else Cell(decimal(value), (value,))
