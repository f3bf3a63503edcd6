"""The form in which a lead types or pastes labels of their own."""

from flask import flash, request

from annotator.authoring.pasted_labels import read_labels
from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind
from annotator.services.schemes.scheme_files import name_from, new_scheme
from annotator.web.access import project


def make_own_scheme() -> str:
    """Make the scheme that the request's form describes, and give its name."""
    form = request.form
    if not (title := " ".join(form.get("name", "").split())):
        raise UserError("Give your scheme a name.")
    unit: UnitKind = "citation" if form.get("unit") == "citation" else "sentence"
    pasted = read_labels(form.get("labels", ""))
    name, multiple = name_from(title), bool(form.get("multiple"))
    new_scheme(project(), name, unit, pasted.labels, multiple=multiple, title=title)
    if pasted.reading:
        flash(pasted.reading, "good")
    return name
