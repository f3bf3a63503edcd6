"""Editing schemes and guidelines. A form that cannot be saved comes back as it was filled in."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.authoring.scheme_edits import Draft
from annotator.authoring.scheme_forms import FORMS, changed_fields, ticked, tree_rows
from annotator.authoring.scheme_wording import in_form_words
from annotator.domain.errors import UserError
from annotator.domain.roles import ROLES, guess_role
from annotator.domain.scheme import LABEL_KEYS, Category, Scheme
from annotator.services.core.config import read_text
from annotator.services.core.schemes import get_scheme, parsed_scheme
from annotator.services.schemes import scheme_editing as editing
from annotator.services.schemes.scheme_files import file_of
from annotator.storage.tables.schemes import VersionKind
from annotator.web.access import leads, me, project
from annotator.web.arguments import integer
from annotator.web.markdown import markdown_html
from annotator.web.presenting import flash_warnings

blueprint = Blueprint("scheme_editing", __name__, url_prefix="/schemes/<name>/edit")

_WORDS = ("name", "title", "tag", "description", "key", "colour", "evidence", "role")
_TICKS = ("plain", "exclusive")
_LISTS = ("examples", "cues", "aliases")
_AUTOMATIC = "automatic"  # in a new label's form: its role is guessed from its name
_ROLES = {"roles": ROLES, "guess_role": guess_role}


@blueprint.route("/<any(overview, groups, tree, paste):part>", methods=["GET", "POST"])
@leads
def form(name: str, part: str) -> ResponseReturnValue:
    base = editing.get_version(project(), name, "scheme").number
    draft, fields = editing.draft_of(project(), name, base), FORMS[part]
    values, error = fields.values(draft.scheme), None
    if request.method == "POST":
        began = editing.get_version(project(), name, "scheme", _base(base))
        seen = fields.values(parsed_scheme(name, began.text))
        typed = seen | _typed(seen)
        if seen != values and typed != values:
            values |= {key: typed[key] for key in changed_fields(typed, seen) & values.keys()}
            error = _overtaken("this scheme")
        else:
            values = typed
            try:
                reading = fields.apply(draft, typed)
                notes = editing.save_scheme(project(), me(), name, draft.text, base)
                return _saved([*filter(None, [reading]), *notes], "schemes.labels", name)
            except UserError as problem:
                error = in_form_words(problem)
    page = {"scheme": draft.scheme, "values": values, "rows": tree_rows(draft.scheme), **_ROLES}
    return render_template(
        f"schemes/{part}.html", error=error, base=base, **page
    ), 400 if error else 200


def _base(latest: int) -> int:
    return request.form.get("base", latest, type=integer)


def _typed(fields: Mapping[str, str]) -> dict[str, str]:
    """A tick box follows an empty field of its name, so the last value counts."""
    return {key: request.form.getlist(key)[-1] for key in fields if key in request.form}


def _overtaken(what: str) -> str:
    return (
        f"Somebody changed {what} after you opened the form, so nothing was saved. "
        "The form shows their changes with yours. Look at it, and try again."
    )


@blueprint.route("/label", methods=["GET", "POST"])
@leads
def label(name: str) -> ResponseReturnValue:
    """With no `id`, a new one."""
    base = editing.get_version(project(), name, "scheme").number
    draft = editing.draft_of(project(), name, base)
    old = draft.label(request.args["id"]) if "id" in request.args else None
    values = _form_values(draft.scheme, old or Category(id="New", name="New"))
    if old is None:
        values |= {"name": "", "key": draft.free_key(), "role": _AUTOMATIC}
    typed, error = _typed(values), None
    if request.method == "POST":
        began = editing.draft_of(project(), name, _base(base))
        was = began.scheme.by_id.get(old.id) if old else None
        seen = _form_values(began.scheme, was) if was else values
        if seen != values and _tidied(typed) != _tidied(values):
            # Only what was typed is kept, so saving again undoes nothing.
            typed = {k: v for k, v in typed.items() if _tidied(typed)[k] != _tidied(seen).get(k)}
            error = _overtaken("this label")
        else:
            try:
                replacements = _edit(draft, old, values | typed)
                return _propose(name, draft.text, base, replacements)
            except UserError as problem:
                error = in_form_words(problem)
    page = {"scheme": draft.scheme, "label": old, "values": values | typed, "keys": LABEL_KEYS}
    return render_template(
        "schemes/label.html", error=error, base=base, **page, **_ROLES
    ), 400 if error else 200


def _form_values(scheme: Scheme, label: Category) -> dict[str, str]:
    """What the form's fields hold for a label as it is stored."""
    return (
        {key: getattr(label, key) for key in _WORDS}
        | {"colour": label.colour.lower()}  # as a browser sends it
        | {key: ticked(getattr(label, key)) for key in _TICKS}
        | {key: "\n".join(getattr(label, key)) for key in _LISTS}
        | {f"group:{key}": scheme.grouping(key).get(label.name, "") for key in scheme.groupings}
    )


def _tidied(values: Mapping[str, str]) -> dict[str, list[str]]:
    return {key: text.split() for key, text in values.items()}


def _edit(draft: Draft, old: Category | None, typed: Mapping[str, str]) -> dict[str, str | None]:
    """Do what the form asks. Gives the replacements to offer first for the label's uses."""
    form, action = request.form, request.form.get("action")
    if old is None:
        fields, groups = _fields(draft, typed)
        if "colour" not in form:
            del fields["colour"]
        if fields["role"] == _AUTOMATIC:
            del fields["role"]
        draft.add(fields, groups)
    elif action == "merge":
        heir = draft.label(form["heir"])
        draft.remove(old.id, heir.id)
        return {old.id: heir.id}
    elif action == "split":
        draft.split(old.id, _lines(form.get("parts", "")))
        return {old.id: None}
    elif action == "remove":
        draft.remove(old.id)
    else:
        draft.change(old.id, *_fields(draft, typed))
    return {}


def _fields(draft: Draft, typed: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, str]]:
    fields: dict[str, Any] = {key: " ".join(typed[key].split()) for key in _WORDS}
    fields |= {key: bool(typed[key]) for key in _TICKS}
    groups = {key: typed[f"group:{key}"].strip() for key in draft.scheme.groupings}
    return fields | {key: _lines(typed[key]) for key in _LISTS}, groups


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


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
    flash_warnings(notes)
    return redirect(url_for(route, name=name), 303)
