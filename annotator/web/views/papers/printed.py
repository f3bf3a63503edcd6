"""The pages of a paper's PDF, for the pages that show them beside its text."""

import threading
from typing import Any

from flask import Blueprint, Response, abort, g, request, url_for

from annotator.services.papers.printed_pages import has_pages, page_marks, page_picture, pages_of
from annotator.storage.tables.papers import PaperRow
from annotator.web.access import me, members, project
from annotator.web.arguments import integer

blueprint = Blueprint("printed", __name__, url_prefix="/papers/<int:paper_id>/printed")

# While a slow PDF is drawn these requests wait, and they must leave threads for saving labels.
_turns = threading.Semaphore(4)


@blueprint.app_template_global()
def printed_address(row: PaperRow) -> str | None:
    return url_for("printed.pages", paper_id=row.id) if has_pages(row) else None


@blueprint.before_request
def take_turn() -> None:
    g.has_turn = _turns.acquire(blocking=False)
    if not g.has_turn:
        abort(503, "The server is drawing other pages. Try again in a moment.")


@blueprint.teardown_request
def end_turn(_error: BaseException | None) -> None:
    if g.pop("has_turn", False):
        _turns.release()


@blueprint.get("")
@members
def pages(paper_id: int) -> dict[str, Any]:
    """The sizes of a PDF's pages, and the page of each sentence and citation."""
    return pages_of(project(), me(), paper_id)


@blueprint.get("/<file>/<int:number>/marks")
@members
def marks(paper_id: int, file: str, number: int) -> dict[str, Any]:
    """Where the sentences and citations stand on one page."""
    return page_marks(project(), me(), paper_id, file, number)


@blueprint.get("/<file>/<int:number>/picture")
@members
def picture(paper_id: int, file: str, number: int) -> Response:
    """One page as a JPEG of about `width` dots."""
    width = request.args.get("width", 0, integer)
    drawn = page_picture(project(), me(), paper_id, file, number, width)
    caching = {"Cache-Control": "private, max-age=86400, immutable", "Vary": "Cookie"}
    return Response(drawn, mimetype="image/jpeg", headers=caching)
