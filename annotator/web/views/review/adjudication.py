"""Where annotators differ, and the paper in which the lead settles it or the group discusses it."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from annotator.domain.paper import split_unit_id
from annotator.domain.scheme import Scheme
from annotator.services.core.schemes import get_scheme
from annotator.services.labelling.desk_page import outbox_name
from annotator.services.labelling.operations import EvidenceSpan, Key, LabelValue, Text
from annotator.services.review import decisions, disputes
from annotator.services.review.adjudication import compare
from annotator.services.review.disputes import VIEWS, Focus
from annotator.web.access import leads, me, members, project
from annotator.web.arguments import chosen_scheme, one_of
from annotator.web.bodies import json_body
from annotator.web.views.papers.printed import printed_address

blueprint = Blueprint("adjudication", __name__)


class _Example(BaseModel):
    scheme: Key
    unit: Text


class _Decision(_Example):
    label: LabelValue | None
    reason: Text = ""
    evidence: EvidenceSpan | None = None
    known: list[tuple[LabelValue | None, Text]] | None = None


@blueprint.get("/adjudication")
@leads
def index() -> str:
    scheme = chosen_scheme()
    focus = _focus(scheme)
    return render_template(
        "review/adjudication/index.html",
        scheme=scheme,
        focus=focus,
        among=_address(focus),
        overview=disputes.overview(project(), me(), scheme, focus),
    )


@blueprint.get("/adjudication/<scheme>")
@leads
def onward(scheme: str) -> ResponseReturnValue:
    found = get_scheme(project(), scheme)
    focus, after = _focus(found), request.args.get("after", 0, type=int)
    if paper := disputes.next_paper(project(), me(), found, focus, after):
        return redirect(url_for(".page", scheme=scheme, key=paper.key, **_address(focus)), 303)
    flash("That was the last paper.")
    return redirect(url_for(".index", scheme=scheme, **_address(focus)), 303)


@blueprint.get("/adjudication/<scheme>/<paper:key>")
@members
def page(scheme: str, key: str) -> str:
    found = get_scheme(project(), scheme)
    focus = _focus(found) if me().is_lead else Focus()
    paper, opening = compare(project(), me(), scheme, key, focus)
    opening["printed"] = printed_address(paper)
    return render_template(
        "review/adjudication/page.html",
        paper=paper,
        scheme=found,
        focus=focus,
        among=_address(focus),
        opening=opening | {"decides": me().is_lead, "view": focus.view},
        outbox=outbox_name(me()),
    )


@blueprint.post("/api/v1/decisions")
@leads
def decide() -> dict[str, Any]:
    """Make a label a unit's gold, or with null take the decision back. Gives what the unit has."""
    body = json_body(_Decision)
    scheme = get_scheme(project(), body.scheme)
    focus, (key, local) = _focus(scheme), split_unit_id(body.unit)
    evidence = body.evidence.evidence() if body.evidence else None
    decisions.decide(
        project(),
        me(),
        scheme.name,
        body.unit,
        body.label,
        reason=body.reason,
        evidence=evidence,
        known=body.known,
    )
    units = compare(project(), me(), scheme.name, key, focus, only=[local])[1]["units"]
    return dict(units[body.unit])


@blueprint.post("/api/v1/examples")
@leads
def example() -> dict[str, Any]:
    """Quote a unit under its gold label in the guideline."""
    body = json_body(_Example)
    return {"guideline_version": decisions.make_example(project(), me(), body.scheme, body.unit)}


def _focus(scheme: Scheme) -> Focus:
    view = one_of("view", VIEWS)
    pair = {x.name for name in request.args.getlist("pair") for x in scheme.require(name).parts}
    return Focus(view, tuple(sorted(pair)))


def _address(focus: Focus) -> dict[str, Any]:
    return {"view": None if focus.view == "open" else focus.view, "pair": list(focus.pair)}
