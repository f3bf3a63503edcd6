"""Editing schemes and guidelines. A form that cannot be saved comes back as it was filled in."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.scheme import LABEL_KEYS, Category, Scheme
from annotator.domain.scheme_edits import Draft
from annotator.domain.scheme_wording import in_form_words
from annotator.services.core.config import read_text
from annotator.services.core.schemes import get_scheme, parsed_scheme
from annotator.services.schemes import scheme_editing as editing
from annotator.services.schemes.scheme_files import file_of
from annotator.storage.tables.schemes import VersionKind
from annotator.web.access import leads, me, project
from annotator.web.arguments import integer
from annotator.web.markdown import markdown_html

blueprint = Blueprint("scheme_editing", __name__, url_prefix="/schemes/<name>/edit")

_WORDS = ("name", "title", "tag", "description", "key", "colour", "evidence")
_LISTS = ("examples", "cues", "aliases")


@blueprint.route("/label", methods=["GET", "POST"])
@leads
def label(name: str) -> ResponseReturnValue:
    """With no `id`, a new one."""
    base = editing.get_version(project(), name, "scheme").number
    draft = editing.draft_of(project(), name, base)
    old = draft.label(request.args["id"]) if "id" in request.args else None
    new = Category.model_validate({"name": "New"} | draft.unused())
    values = (
        _form_values(draft.scheme, old) if old else _form_values(draft.scheme, new) | {"name": ""}
    )
    typed, error = {key: request.form[key] for key in values if key in request.form}, None
    if request.method == "POST":
        began = editing.draft_of(project(), name, request.form.get("base", base, type=integer))
        was = began.scheme.by_id.get(old.id) if old else None
        seen = _form_values(began.scheme, was) if was else values
        if seen != values and _tidied(typed) != _tidied(values):
            # Only what was typed is kept, so saving again undoes nothing.
            typed = {k: v for k, v in typed.items() if _tidied(typed)[k] != _tidied(seen).get(k)}
            error = (
                "Somebody changed this label after you opened the form, so nothing was saved. "
                "The form shows their changes with yours. Look at it, and try again."
            )
        else:
            try:
                replacements = _edit(draft, old)
                return _propose(name, draft.text, base, replacements)
            except UserError as problem:
                error = in_form_words(problem)
    page = {"scheme": draft.scheme, "label": old, "values": values | typed, "keys": LABEL_KEYS}
    return render_template(
        "schemes/label.html", error=error, base=base, **page
    ), 400 if error else 200


def _form_values(scheme: Scheme, label: Category) -> dict[str, str]:
    """What the form's fields hold for a label as it is stored."""
    return (
        {key: getattr(label, key) for key in _WORDS}
        | {"colour": label.colour.lower()}  # as a browser sends it
        | {key: "\n".join(getattr(label, key)) for key in _LISTS}
        | {f"group:{key}": scheme.grouping(key).get(label.name, "") for key in scheme.groupings}
    )


def _tidied(values: Mapping[str, str]) -> dict[str, list[str]]:
    return {key: text.split() for key, text in values.items()}


def _edit(draft: Draft, old: Category | None) -> dict[str, str | None]:
    """Do what the form asks. Gives the replacements to offer first for the label's uses."""
    form, action = request.form, request.form.get("action")
    if old is None:
        draft.add(*_fields(draft))
    elif action == "merge":
        heir = draft.label(form["heir"])
        draft.remove(old.id, heir.id)
        return {old.id: heir.id}
    elif action == "split":
        draft.split(old.id, _lines("parts"))
        return {old.id: None}
    elif action == "remove":
        draft.remove(old.id)
    else:
        draft.change(old.id, *_fields(draft))
    return {}


def _fields(draft: Draft) -> tuple[dict[str, Any], dict[str, str]]:
    fields: dict[str, Any] = {key: " ".join(request.form[key].split()) for key in _WORDS}
    groups = {key: request.form.get(f"group:{key}", "").strip() for key in draft.scheme.groupings}
    return fields | {key: _lines(key) for key in _LISTS}, groups


def _lines(field: str) -> list[str]:
    return [line.strip() for line in request.form.get(field, "").splitlines() if line.strip()]


@blueprint.route("/<any(scheme, guideline):kind>", methods=["GET", "POST"])
@leads
def text(name: str, kind: VersionKind) -> ResponseReturnValue:
    """The whole text: the latest version's, that of `version`, or with `file` the file's."""
    base = editing.get_version(project(), name, kind).number
    error = None
    if request.method == "GET":
        typed = _starting_text(name, kind)
    else:
        typed, began = request.form["text"], request.form.get("base", 0, type=integer)
        try:
            if "preview" in request.form:
                base = began
            elif kind == "scheme":
                return _propose(name, typed, began, {})
            else:
                notes = editing.save_guideline(project(), me(), name, typed, began)
                return _saved(notes, "schemes.guideline", name)
        except editing.StaleVersionError as problem:
            error = f"{problem} Look at what it changed. Saving again puts your text in its place."
        except UserError as problem:
            error, base = str(problem), began
    previewed = "preview" in request.form and len(typed) <= editing.LONGEST_FILE
    return render_template(
        "schemes/text.html",
        scheme=get_scheme(project(), name),
        preview=markdown_html(typed) if previewed else None,
        **{"kind": kind, "text": typed, "base": base, "error": error},
    ), 400 if error else 200


def _starting_text(name: str, kind: VersionKind) -> str:
    if "file" in request.args and (file := file_of(project(), name, kind)).is_file():
        return read_text(file)
    return editing.get_version(
        project(), name, kind, request.args.get("version", type=integer)
    ).text


def _propose(
    name: str, text: str, base: int, offered: Mapping[str, str | None]
) -> ResponseReturnValue:
    """Save a scheme, but first ask what becomes of labels in use that it takes out or splits."""
    uses = editing.open_questions(project(), me(), name, text, offered)
    replacements = {
        field.removeprefix("fate:"): None if answer == "clear" else answer.removeprefix("to:")
        for field, answer in request.form.items()
        if field.startswith("fate:")
    }
    if any(use.label.id not in replacements for use in uses):
        page = {"uses": uses, "offered": offered}
        return render_template(
            "schemes/replacements.html", scheme=parsed_scheme(name, text), **page
        )
    notes = editing.save_scheme(project(), me(), name, text, base, replacements)
    return _saved(notes, "schemes.labels", name)


def _saved(notes: list[str], route: str, name: str) -> ResponseReturnValue:
    flash("Saved. Annotators are shown what has changed.", "good")
    for note in notes:
        flash(note, "warning")
    return redirect(url_for(route, name=name), 303)
