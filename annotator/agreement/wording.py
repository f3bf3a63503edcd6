"""Agreement in words, for a reader who is no statistician."""

from collections.abc import Mapping
from typing import Any

from annotator.domain.wording import decimal

RELIABLE, MARGINAL = 0.8, 0.67
FEW_ITEMS = 30  # with fewer, a figure is too rough to draw a conclusion from

_READINGS = {
    "reliable": "Agreement is reliable: it reaches the .80 that is usually asked for.",
    "marginal": "Agreement is marginal: enough for tentative conclusions, but short of the .80 "
    "that is usually called reliable.",
    "low": "Agreement is too low to rely on: tentative conclusions usually need .67 or more.",
}


def bounds(figure: Mapping[str, Any]) -> tuple[float, float] | None:
    """The interval, cut to the values that a coefficient can have."""
    if not figure.get("interval"):
        return None
    low, high = figure["interval"]
    return max(low, min(-1.0, figure["value"])), min(high, 1.0)


def says_nothing(low: float, high: float) -> bool:
    """Whether an interval allows both mere guessing and reliable agreement."""
    return low <= 0 and high >= RELIABLE


def has_no_width(low: float, high: float) -> bool:
    """Judged as printed. Papers that are alike give such an interval, which is no certainty."""
    return decimal(low) == decimal(high)


def span(low: float, high: float) -> str:
    return f"{decimal(low)} to {decimal(high)}"


def interval(figure: Mapping[str, Any]) -> str:
    """Empty where there is none, or none that says anything."""
    ends = bounds(figure)
    return "" if ends is None or says_nothing(*ends) or has_no_width(*ends) else span(*ends)


def main_key(summary: Mapping[str, Any]) -> str:
    """The figure to report. K would give sets that partly agree no credit."""
    return "krippendorff_alpha" if summary.get("multiple") else "fleiss_kappa"


def main_figure(summary: Mapping[str, Any]) -> Mapping[str, Any]:
    figure: Mapping[str, Any] = summary[main_key(summary)]
    return figure


def symbol(summary: Mapping[str, Any]) -> str:
    """The main figure's name, as it starts a sentence or heads a column."""
    return "Alpha" if summary.get("multiple") else "K"


def statement(summary: Mapping[str, Any], labels: int, annotators: int) -> str:
    value = main_figure(summary)["value"]
    if value is None:
        return f"{symbol(summary)} is undefined"
    sizes = f"n = {labels}, N = {summary['items']}, k = {annotators}"
    distance = "MASI distance; " if summary.get("multiple") else ""
    return f"{symbol(summary)} = {decimal(value)} ({distance}{sizes})"


def published(figure: Mapping[str, Any]) -> str:
    return f"{figure['name']}: K = {decimal(figure['kappa'])} in {figure['source']}."


def reading(value: float) -> str:
    """Judged as printed, so that “.80” is never called short of .80."""
    value = round(value, 2)
    return "reliable" if value >= RELIABLE else "marginal" if value >= MARGINAL else "low"


def meaning(kappa: Mapping[str, Any], name: str = "K", cluster: str = "paper") -> str:
    if kappa["value"] is None:
        return str(kappa["reason"])
    verdict = _READINGS[reading(kappa["value"])]
    ends = bounds(kappa)
    if ends is None:
        return f"{verdict} {kappa['interval_reason']}"
    if says_nothing(*ends):
        return f"{verdict} There are too few {cluster}s for an interval, so this is a rough figure."
    if has_no_width(*ends):
        return f"{verdict} There is no interval, as leaving out any {cluster} gives much the same."
    low, high = map(reading, ends)
    doubt = "" if low == high else f", so it could be anything from {low} to {high}"
    return f"{verdict} With 95% confidence, {name} lies in the range {interval(kappa)}{doubt}."
