"""What the labelling page asks the server for, apart from saving labels."""

from typing import Annotated, Any

from flask import Blueprint, Response, flash, request, url_for
from flask_wtf.csrf import generate_csrf
from pydantic import BaseModel, Field

from annotator.domain.wording import counted
from annotator.services.core.schemes import get_guideline
from annotator.services.labelling import desk_page
from annotator.services.labelling.hand_in import finish, hand_in, hand_in_stream
from annotator.services.labelling.operations import Text
from annotator.services.labelling.own_search import search_own_labels
from annotator.services.labelling.parked import settle
from annotator.services.labelling.questions import ask
from annotator.services.labelling.stream import stream_state
from annotator.storage.tables.labels import Assignment
from annotator.web.access import me, members, project
from annotator.web.arguments import integer
from annotator.web.bodies import json_body
from annotator.web.markdown import markdown_html
from annotator.web.views.papers.printed import printed_address

blueprint = Blueprint("desk_api", __name__, url_prefix="/api/v1")


class _Question(BaseModel):
    unit: Text
    text: Text


class _Placing(BaseModel):
    units: Annotated[list[Text], Field(max_length=100)]


class _Batch(BaseModel):
    more: bool = False


def with_original(assignment: Assignment, opening: dict[str, Any]) -> dict[str, Any]:
    """With the addresses of the paper's original file and of its pages, if it has them."""
    address = url_for("papers.original", paper_id=assignment.paper_id)
    original = address if opening["original"] else None
    return opening | {"original": original, "printed": printed_address(assignment.paper)}


@blueprint.get("/login")
@members
def login() -> dict[str, str]:
    """Who is logged in now, and the token with which an older page of theirs can go on saving."""
    return {"outbox": desk_page.outbox_name(me()), "csrf_token": generate_csrf()}


@blueprint.get("/assignments/<int:assignment_id>")
@members
def news(assignment_id: int) -> dict[str, Any]:
    """The assignment's state, questions, parked labels, and own labels since the event `after`."""
    after = request.args.get("after", 0, integer)
    return desk_page.desk_news(project(), me(), assignment_id, after)


@blueprint.get("/assignments/<int:assignment_id>/paper")
@members
def paper(assignment_id: int) -> dict[str, Any]:
    """A paper that a stream will soon need. Asking for it records nothing."""
    from_queue = "queue" in request.args
    return with_original(*desk_page.desk_paper(project(), me(), assignment_id, from_queue))


@blueprint.post("/assignments/<int:assignment_id>/visit")
@members
def visit(assignment_id: int) -> dict[str, Any]:
    """Say that a stream shows the paper now, so that the plan no longer moves it."""
    desk_page.visit(project(), me(), assignment_id)
    return {}


@blueprint.post("/assignments/<int:assignment_id>/finish")
@members
def finish_paper(assignment_id: int) -> dict[str, Any]:
    """Hand the paper in as a stream does, if nothing in it is left to do."""
    finish(project(), me(), assignment_id)
    return {}


@blueprint.get("/schemes/<scheme>/stream")
@members
def stream(scheme: str) -> dict[str, Any]:
    """The progress of the caller's stream, and the papers that follow the assignment `after`."""
    return stream_state(project(), me(), scheme, request.args.get("after", 0, integer))


@blueprint.post("/schemes/<scheme>/stream/hand-in")
@members
def hand_stream_in(scheme: str) -> dict[str, Any]:
    """Hand in the papers that were left unfinished, and say which page comes next."""
    flash(f"You handed in {counted(hand_in_stream(project(), me(), scheme), 'paper')}.", "good")
    return {"next": url_for("home.index")}


@blueprint.post("/schemes/<scheme>/queue")
@members
def queue(scheme: str) -> dict[str, Any]:
    """The caller's batch from the queue, by paper."""
    return {"batch": desk_page.take_batch(project(), me(), scheme, json_body(_Batch).more)}


@blueprint.get("/assignments/<int:assignment_id>/suggestions")
@members
def suggestions(assignment_id: int) -> Response:
    """The suggestions that the caller may see on this paper, if any."""
    text = desk_page.desk_suggestions(project(), me(), assignment_id)
    return Response(text, mimetype="application/json")


@blueprint.post("/assignments/<int:assignment_id>/questions")
@members
def question(assignment_id: int) -> dict[str, Any]:
    """Ask the lead about a unit."""
    body = json_body(_Question)
    ask(project(), me(), assignment_id, body.unit, body.text)
    return {}


@blueprint.post("/assignments/<int:assignment_id>/hand-in")
@members
def hand_paper_in(assignment_id: int) -> dict[str, Any]:
    """Hand the paper in, and say which page comes next."""
    assignment = hand_in(project(), me(), assignment_id)
    paper = assignment.paper
    flash(f"You handed in “{paper.title or paper.key}”.", "good")
    if assignment.kind == paper.purpose == "practice":
        return {"next": url_for("practice.score", assignment_id=assignment.id)}
    return {"next": url_for("home.index")}


@blueprint.post("/parked/<int:parked_id>")
@members
def place(parked_id: int) -> dict[str, Any]:
    """Put a parked label on `units`, or dismiss it with an empty list."""
    settle(project(), me(), parked_id, json_body(_Placing).units)
    return {}


@blueprint.get("/schemes/<scheme>/guideline")
@members
def guideline(scheme: str) -> dict[str, Any]:
    """The current guideline as HTML."""
    version = get_guideline(project(), scheme)
    return {"html": markdown_html(version.text) if version else ""}


@blueprint.get("/schemes/<scheme>/my-labels")
@members
def my_labels(scheme: str) -> dict[str, Any]:
    """The caller's own labels on sentences that hold the words `q`."""
    return search_own_labels(project(), me(), scheme, request.args.get("q", ""))
