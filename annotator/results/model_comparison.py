"""The comparison of models in words: whether each could stand in for an annotator, and a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotator.agreement.wording import FEW_ITEMS, reading, span
from annotator.domain.wording import counted, decimal, listed
from annotator.results.table import INTERVAL, Cell, Table, count_cell

OWN_MODEL = "default"
MARGIN = 0.05  # a model that is no further than this below the annotators could stand in for one
ENOUGH_PAPERS = 10
_UNDEFINED = Cell("–")

Entry = Mapping[str, Any]


class Verdict(NamedTuple):
    short: str
    sentence: str


@dataclass(frozen=True)
class Comparison:
    """`found` is what `compare_models` gave. docs/statistics.md has the rules of the verdicts."""

    found: Entry
    unit: str
    multiple: bool
    withheld: int = 0  # papers with blind labels, on which the reader is blind too
    own_fault: str = ""  # why the project's model has no guesses
    own_behind: bool = False
    own_leans_on: Sequence[str] = ()  # its sources that have read only a part of the corpus
    own_learnt_from: Sequence[str] = ()  # the named models that have weight in it

    @property
    def symbol(self) -> str:
        return "alpha" if self.multiple else "K"

    @property
    def models(self) -> list[Entry]:
        """Those on the same units first, the best first, and a teacher before its pupil."""

        def order(entry: Entry) -> tuple[bool, bool, float, bool]:
            value = entry["model"]["value"]
            return not entry["together"], value is None, -(value or 0), bool(self.teachers(entry))

        return sorted(self.found["models"], key=order)

    def teachers(self, entry: Entry) -> str:
        """The other models whose predictions are part of this one's."""
        is_taught = entry["name"] == OWN_MODEL and self.own_learnt_from
        return listed(self.own_learnt_from) if is_taught else ""

    @property
    def obstacle(self) -> str:
        """Why no model can have a verdict, if none can."""
        if self.found["paired"]:
            return ""
        if self.withheld:
            return "There is no verdict until you hand in the papers that you are labelling blind."
        if not self.found["units"]:
            return (
                f"There is no verdict yet, since no {self.unit} has a blind label. Have two people "
                "label the same papers blind, or say that imported labels were given blind. "
                "Pilot and practice papers do not count."
            )
        cause = (
            "only one person has labelled blind"
            if self.found["annotators"] == 1
            else f"no {self.unit} has blind labels from two people"
        )
        return (
            f"There is no verdict yet, since {cause}, so the annotators' own agreement is unknown. "
            "Have a second person label the same papers blind."
        )

    @property
    def answer(self) -> str:
        return self.obstacle or self.verdict(self.models[0]).sentence

    def verdict(self, entry: Entry) -> Verdict:
        name, difference = _name(entry), entry["difference"]
        if not entry["units"]:
            why = entry["name"] == OWN_MODEL and self.own_fault
            why = why or f"it has no prediction for any of these {self.unit}s"
            return Verdict("No verdict", f"{name} cannot be judged, since {why}.")
        if not difference.get("interval"):
            why = difference.get("reason") or difference["interval_reason"]
            return Verdict("No verdict", f"{name} cannot be judged yet: {why[0].lower()}{why[1:]}")
        if entry["units"] < FEW_ITEMS:
            few = counted(entry["units"], self.unit)
            return Verdict("Too early to tell", f"{name} cannot be judged on only {few}.")
        if _says_nothing(difference):
            why = f"on {counted(entry['papers'], 'paper')}, its interval is too wide to tell"
            return Verdict("Too early to tell", f"{name} cannot be judged yet: {why}.")
        low, high = (round(end, 2) for end in _ends(difference))  # judged as printed
        less = "it agrees with the annotators less than they do with each other"
        if high < -MARGIN:
            by = f"by {decimal(-high)} to {decimal(-low)}"
            return Verdict("No", f"{name} could not stand in for an annotator: {less}, {by}.")
        if low >= -MARGIN:
            return self._close_enough(entry, low)
        if high < 0:
            by = f"perhaps by as much as {decimal(-low)}"
            return Verdict("Doubtful", f"{name} may not do as an annotator: {less}, {by}.")
        return Verdict(
            "Too early to tell",
            f"{name} may be as good as an annotator, or as much as {decimal(-low)} below them in "
            f"{self.symbol}: it takes more papers labelled blind to tell.",
        )

    def _close_enough(self, entry: Entry, low: float) -> Verdict:
        name, people = _name(entry), entry["people"]["value"]
        if entry["papers"] < ENOUGH_PAPERS:
            return Verdict(
                "Perhaps",
                f"{name} keeps up with the annotators so far, but "
                f"{counted(entry['papers'], 'paper')} are too few to say that it could stand in.",
            )
        if reading(people) == "low":
            return Verdict(
                "Perhaps",
                f"{name} keeps up with the annotators, but they agree too little with each other "
                f"({self.symbol} = {decimal(people)}) to rely on it or on them.",
            )
        where = "where it has a prediction" if entry["missing"] else "on papers like these"
        if entry["name"] == OWN_MODEL and self.own_leans_on:
            where = f"only on papers read by {listed(self.own_leans_on)}"
        how = (
            "it agrees with the annotators at least as well as they do with each other"
            if low >= 0
            else f"its agreement with the annotators is at most {decimal(-low)} below their own"
        )
        return Verdict("Yes", f"{name} could stand in for an annotator {where}: {how}.")

    @property
    def caveats(self) -> list[str]:
        """What must be read with the table, on the page and in its files."""
        scored = [each for each in self.models if each["units"]]
        notes = []
        if self.withheld:
            papers = counted(self.withheld, "paper")
            notes.append(f"Leaves out {papers} that the lead is still labelling blind.")
        if not scored:
            return notes
        notes += self._coverage(scored)
        if scored[0]["papers"] < ENOUGH_PAPERS and not _says_nothing(scored[0]["difference"]):
            notes.append(f"With fewer than {ENOUGH_PAPERS} papers, intervals are rough.")
        if any(each["name"] == OWN_MODEL for each in scored):
            notes.append(
                "The project's model never saw the labels of the paper that it is judged on, but "
                "it learnt from these annotators, so it may agree less with other people."
            )
            if self.own_learnt_from:
                notes.append(
                    f"It also learnt from {listed(self.own_learnt_from)}, so their rows may be "
                    "alike or the same."
                )
            if self.own_leans_on:
                notes.append(
                    f"It leans on {listed(self.own_leans_on)}, and may do worse on the papers "
                    "where it has to do without."
                )
            if self.own_behind:
                notes.append("Its guesses are from before the latest changes to the project.")
        if any(each["name"] != OWN_MODEL for each in scored):
            notes.append(
                "Another model looks better than it is if it was trained on these papers, or if "
                "it or its prompt was chosen by these labels. So does the project's model, which "
                "learns from its predictions."
            )
        return notes

    def _coverage(self, scored: list[Entry]) -> list[str]:
        notes = []
        if left_out := self.found["units"] - scored[0]["units"]:
            lacking = [_name(each) for each in scored if each["together"] and each["missing"]]
            notes.append(
                f"Leaves out {left_out:,} of the {counted(self.found['units'], self.unit)} with "
                f"blind labels, for lack of a prediction from: {listed(lacking)}."
            )
        notes += [
            f"{_name(each)} shares too few {self.unit}s with the other models, so it and the "
            f"annotators are compared on its own {each['units']:,}. Do not rank it by that."
            for each in scored
            if not each["together"]
        ]
        return notes

    def table(self) -> Table:
        symbol = self.symbol.capitalize()
        columns = [
            *("Model", f"{self.unit.capitalize()}s", "Papers", "No prediction"),
            *(f"{symbol} with the annotators", f"{symbol} between annotators"),
            *("Difference", INTERVAL, "Could stand in?"),
        ]
        rows = [
            [
                Cell(_name(each)),
                *(count_cell(each[key]) for key in ("units", "papers", "missing")),
                *(_value(each[key]) for key in ("model", "people", "difference")),
                _interval(each["difference"]),
                Cell(self.verdict(each).short),
            ]
            for each in self.models
        ]
        measure = "Krippendorff's alpha with MASI" if self.multiple else "Fleiss' kappa"
        method = (
            f"{symbol} is {measure} on blind labels, with the model paired with each annotator in "
            "turn, which is a harder test than matching their majority. The interval leaves out "
            "one paper at a time. To stand in, a model needs an "
            f"interval that stays at or above {decimal(-MARGIN)}: including 0 is not enough."
        )
        unjudged = [self.verdict(x) for x in self.models if not x["difference"].get("interval")]
        reasons = [self.obstacle] if self.obstacle else [each.sentence for each in unjudged]
        note = " ".join([method, *reasons, *self.caveats])
        return Table("models", "Models against annotators", columns, rows, method, note)


def _name(entry: Entry) -> str:
    return "The project's model" if entry["name"] == OWN_MODEL else str(entry["name"])


def _ends(difference: Entry) -> tuple[float, float]:
    """The interval, cut to what the difference of two coefficients can be."""
    low, high = difference["interval"]
    return max(low, -2.0), min(high, 2.0)


def _says_nothing(difference: Entry) -> bool:
    """Whether there is no interval, or one that holds 0 and is as wide as the scale of K."""
    if not difference.get("interval"):
        return True
    low, high = _ends(difference)
    return low < -MARGIN and high >= 0 and high - low >= 1


def _value(figure: Entry) -> Cell:
    value = figure["value"]
    return _UNDEFINED if value is None else Cell(decimal(value), (value,))


def _interval(difference: Entry) -> Cell:
    if not difference.get("interval"):
        return _UNDEFINED
    ends = _ends(difference)
    return Cell("too wide" if _says_nothing(difference) else span(*ends), ends)
