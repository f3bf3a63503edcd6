"""The forms that edit a whole scheme: what their fields hold, and what saving them changes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import Any

from annotator.authoring.pasted_labels import read_labels
from annotator.authoring.scheme_edits import Draft
from annotator.domain.errors import UserError
from annotator.domain.roles import guess_role
from annotator.domain.scheme import Scheme
from annotator.domain.wording import listed

Values = Mapping[str, str]  # by field; a ticked box holds "yes"


@dataclass(frozen=True)
class SchemeForm:
    values: Callable[[Scheme], dict[str, str]]
    apply: Callable[[Draft, Values], str | None]  # may give something for the lead to check


def ticked(value: bool) -> str:
    return "yes" if value else ""


def _line(text: str) -> str:
    return " ".join(text.split())


def _overview_values(scheme: Scheme) -> dict[str, str]:
    values = {"title": scheme.title, "description": scheme.description, "unit": scheme.unit}
    values |= {"multiple": ticked(scheme.multiple), "recolour": ""}
    for place, label in enumerate(scheme.labels, 1):
        own = {key: getattr(label, key) for key in ("name", "title", "description", "role")}
        own |= {"place": str(place), "exclusive": ticked(label.exclusive)}
        values |= {f"{key}:{label.id}": value for key, value in own.items()}
    figures = [(str(x.kappa), x.source, x.grouping or "") for x in scheme.published]
    for row, figure in enumerate([*figures, ("", "", "")]):
        values |= zip((f"kappa:{row}", f"source:{row}", f"grouping:{row}"), figure, strict=True)
    return values


def _apply_overview(draft: Draft, typed: Values) -> None:
    scheme = draft.scheme
    changed = changed_fields(typed, _overview_values(scheme))
    draft.set(**{key: _line(typed[key]) for key in ("title", "description") if key in changed})
    draft.set(multiple=bool(typed["multiple"]), published=_figures(scheme, typed))
    for label in scheme.labels:
        fields: dict[str, Any] = {
            key: _line(typed[f"{key}:{label.id}"])
            for key in ("name", "title", "description", "role")
            if f"{key}:{label.id}" in changed
        }
        fields["exclusive"] = bool(typed[f"exclusive:{label.id}"])
        if "unit" in changed:  # sentences and citations have different roles
            unit: Any = "citation" if scheme.unit == "sentence" else "sentence"
            draft.set(unit=unit)
            fields["role"] = guess_role(fields.get("name", label.name), unit, label.title)
        draft.change(label.id, fields, {})
    places = {each: _number(typed[f"place:{each}"], "A label's place") for each in scheme.by_id}
    draft.reorder(sorted(places, key=places.__getitem__))
    if typed["recolour"]:
        draft.recolour()


def _figures(scheme: Scheme, typed: Values) -> list[dict[str, Any]]:
    figures = []
    for row in range(len(scheme.published) + 1):
        kappa, source, grouping = (
            _line(typed[f"{x}:{row}"]) for x in ("kappa", "source", "grouping")
        )
        if not kappa and not source:
            continue
        value = _number(kappa, "A published kappa")
        if not -1 <= value <= 1 or not source:
            raise UserError("A published figure needs a kappa from -1 to 1, and its source.")
        figures.append(
            {"kappa": value, "source": source} | ({"grouping": grouping} if grouping else {})
        )
    return figures


def _number(text: str, what: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise UserError(f"{what} must be a number, not “{text}”.") from None


def _group_values(scheme: Scheme) -> dict[str, str]:
    """A column for each grouping, keyed by its name, and one with no name for a new grouping."""
    values = {"menu": f"of:{scheme.menu}" if scheme.menu else "", "recolour": ""}
    for name in (*scheme.groupings, ""):
        groups = scheme.grouping(name) if name else {}
        values[f"name:{name}"] = name
        values |= {f"group:{name}:{x.id}": groups.get(x.name, "") for x in scheme.labels}
    return values


def _apply_groups(draft: Draft, typed: Values) -> None:
    scheme, menu = draft.scheme, ""
    for old in (*scheme.groupings, ""):
        name = _line(typed[f"name:{old}"])
        chosen = {x.name: _line(typed[f"group:{old}:{x.id}"]) for x in scheme.labels}
        if not old and bool(name) != any(chosen.values()):
            raise UserError("A new grouping needs a name at its head, and groups for its labels.")
        if old or name:
            draft.group(old or None, name, chosen)
        menu = name if typed["menu"] == f"of:{old}" else menu
    draft.set(menu=menu)
    if typed["recolour"]:
        draft.recolour()


def tree_rows(scheme: Scheme) -> range:
    """The numbers of the questions, with enough empty ones to reach every label."""
    return range(1, max(len(scheme.tree) + 3, min(len(scheme.labels), 40)) + 1)


def _tree_values(scheme: Scheme) -> dict[str, str]:
    ends = {label.name: f"label:{label.id}" for label in scheme.labels}
    ends |= {step.id: str(row) for row, step in enumerate(scheme.tree, 1)}
    values = {f"{key}:{row}": "" for row in tree_rows(scheme) for key in ("question", "yes", "no")}
    for row, step in enumerate(scheme.tree, 1):
        values[f"question:{row}"] = step.question
        values |= {f"yes:{row}": ends[step.yes], f"no:{row}": ends[step.no]}
    return values


def _apply_tree(draft: Draft, typed: Values) -> None:
    scheme = draft.scheme
    if not changed_fields(typed, _tree_values(scheme)):
        return
    rows = [str(row) for row in tree_rows(scheme) if typed[f"question:{row}"].strip()]
    answers = {row: {x: typed[f"{x}:{row}"] for x in ("yes", "no")} for row in rows}
    ids = {str(row): step.id for row, step in enumerate(scheme.tree, 1)}
    taken = {*scheme.names, *ids.values()}
    free = (each for number in count(1) if (each := f"question-{number}") not in taken)
    ends = {f"label:{label.id}": label.name for label in scheme.labels}
    ends |= {row: ids.get(row) or next(free) for row in rows}
    draft.set(
        tree=[
            {"id": ends[row], "question": _line(typed[f"question:{row}"])}
            | {answer: ends[end] for answer, end in answers[row].items()}
            for row in _from_the_start(answers, ends)
        ]
    )


def _from_the_start(answers: Mapping[str, Values], ends: Values) -> list[str]:
    """The questions, with the one that no answer leads to first. Faults are told by number."""
    for row, both in answers.items():
        for answer, end in both.items():
            if end not in ends:
                why = f"Question {end} is empty. " if end.isdigit() else ""
                raise UserError(f"{why}Choose where “{answer}” leads in question {row}.")
    try:
        TopologicalSorter({row: both.values() for row, both in answers.items()}).prepare()
    except CycleError as error:
        circle = " to ".join(reversed(error.args[1]))
        raise UserError(f"The questions go round in a circle, from {circle}.") from None
    reached = {end for both in answers.values() for end in both.values()}
    starts = [row for row in answers if row not in reached]
    if len(starts) > 1:
        raise UserError(
            f"No answer leads to questions {listed(starts)}, and only one can come first. "
            "Lead an answer to the others, or empty them."
        )
    return list(dict.fromkeys([*starts, *answers]))


def _apply_paste(draft: Draft, typed: Values) -> str:
    pasted = read_labels(typed["labels"])
    if not pasted.labels:
        raise UserError("There are no labels here. Paste or type some first.")
    draft.paste(pasted.labels)
    return pasted.reading


def changed_fields(typed: Values, before: Values) -> set[str]:
    """Spacing apart, since a browser's one-line field drops line breaks."""
    return {
        key
        for key, text in before.items()
        if _line(typed[key]) not in (_line(text), _line(text.replace("\n", "")))
    }


FORMS = {
    "overview": SchemeForm(_overview_values, _apply_overview),
    "groups": SchemeForm(_group_values, _apply_groups),
    "tree": SchemeForm(_tree_values, _apply_tree),
    "paste": SchemeForm(lambda _: {"labels": ""}, _apply_paste),
}
