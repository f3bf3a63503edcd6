"""Joining schemes and parting them, from the Schemes page."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.services.study.joining_schemes import (
    Joined,
    grouped,
    join_schemes,
    list_joined,
    part_scheme,
)
from annotator.web.access import leads, project

blueprint = Blueprint("joining", __name__, url_prefix="/joined-schemes")


@blueprint.app_template_global()
def joined_schemes() -> list[Joined]:
    return list_joined(project())


@blueprint.app_template_global()
def in_passes(schemes: list[Scheme]) -> list[list[Scheme]]:
    """These schemes, each with those that are joined to it."""
    return grouped(project(), schemes)


@blueprint.post("")
@leads
def join() -> ResponseReturnValue:
    try:
        join_schemes(project(), request.form.getlist("scheme"))
    except UserError as error:
        flash(str(error), "error")
    else:
        flash("They are now asked together, and given to the same people.", "good")
    return redirect(url_for("schemes.index"), 303)


@blueprint.post("/part")
@leads
def part() -> ResponseReturnValue:
    part_scheme(project(), request.form["scheme"])
    flash("It is asked by itself again. Everyone keeps their papers and labels.", "good")
    return redirect(url_for("schemes.index"), 303)
