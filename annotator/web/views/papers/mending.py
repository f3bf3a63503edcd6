"""Mending papers: the API that pages use, annotators' requests, and labels kept for review."""

from typing import Any

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.papers.label_review import (
    list_for_review,
    move_uncontested,
    review,
    uncontested,
)
from annotator.services.papers.mending import answer_request, list_requests, mend, own_mends
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import back
from annotator.web.arguments import page_number
from annotator.web.bodies import json_body

blueprint = Blueprint("mending", __name__)


class _Mend(BaseModel):
    paper: str
    edit: dict[str, Any]
    note: str | None = None
    revision: int | None = None


@blueprint.post("/api/v1/mends")
@members
def change() -> dict[str, Any]:
    """Mend a paper, or propose or report a change where the lead has to decide."""
    body = json_body(_Mend)
    return mend(project(), me(), body.paper, body.edit, body.note or "", body.revision)


@blueprint.get("/api/v1/mends")
@members
def own() -> dict[str, Any]:
    """What became of the caller's mends and reports on a paper."""
    return own_mends(project(), me(), request.args["paper"])


@blueprint.get("/mending")
@leads
def requests() -> str:
    waiting = list_requests(project(), page_number())
    return render_template("papers/requests.html", requests=waiting)


@blueprint.post("/mending/<int:mend_id>")
@leads
def answer(mend_id: int) -> ResponseReturnValue:
    form = request.form
    entry = answer_request(project(), me(), mend_id, "approve" in form, form.get("answer", ""))
    said = {"applied": f"{entry.summary}.", "declined": "Declined. The paper is as it was."}
    flash(said.get(entry.status, "The report is closed."))
    return back()


@blueprint.get("/mending/papers/<int:paper_id>")
@leads
def kept(paper_id: int) -> str:
    row, changed = list_for_review(project(), me(), paper_id)
    return render_template(
        "papers/review.html", row=row, changed=changed, plain=uncontested(changed)
    )


@blueprint.post("/mending/papers/<int:paper_id>")
@leads
def place(paper_id: int) -> ResponseReturnValue:
    targets = request.form.getlist("target") if "move" in request.form else []
    if "move" in request.form and not targets:
        raise UserError("Tick where the labels should go first.")
    moved = review(project(), me(), paper_id, request.form["unit"], targets)
    flash(_moved(moved) if targets else "Set aside. The history keeps them.")
    return back()


@blueprint.post("/mending/papers/<int:paper_id>/all")
@leads
def place_all(paper_id: int) -> ResponseReturnValue:
    flash(_moved(move_uncontested(project(), me(), paper_id)))
    return back()


def _moved(labels: int) -> str:
    return f"Added {counted(labels, 'label')} to the new text."
