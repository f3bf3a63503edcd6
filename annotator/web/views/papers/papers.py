"""The lead's list of papers and each one's page; assigning and excluding them; their files."""

from itertools import chain
from typing import get_args

from flask import Blueprint, Response, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.findings import in_words
from annotator.domain.language import language_choices
from annotator.domain.wording import counted
from annotator.services.core.people import list_people
from annotator.services.core.schemes import names_in_use
from annotator.services.importing.uploads import unfinished
from annotator.services.papers.accepting import accept_reading
from annotator.services.papers.list_reports import list_counts
from annotator.services.papers.originals import earlier_original, original_file, original_parts
from annotator.services.papers.paper_list import View, listing
from annotator.services.papers.paper_pages import paper_page
from annotator.services.study.assignments import assign
from annotator.services.study.exclusion import exclude_papers, restore_papers, set_apart
from annotator.services.study.long_introductions import long_introductions
from annotator.storage.tables.papers import OriginalFile
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import back
from annotator.web.arguments import integer, one_of, page_number
from annotator.web.citation_runs import citation_runs
from annotator.web.downloads import download_parts
from annotator.web.presenting import flash_warnings

blueprint = Blueprint("papers", __name__, url_prefix="/papers")

_MODES = {"blind": True, "assisted": False}


@blueprint.get("")
@leads
def index() -> str:
    view: View = one_of("view", get_args(View))
    words, kept_after = request.args.get("q", ""), request.args.get("kept_after", 0, integer)
    return render_template(
        "papers/index.html",
        listing=listing(project(), view, words, page_number(), kept_after),
        view=view,
        words=words,
        people=list_people(project()),
        uploads=unfinished(project()),
        lists=list_counts(project()),
    )


@blueprint.get("/paper")
@leads
def show() -> str:
    """The id is in the query, since a table's can be any text, even an address."""
    page = paper_page(project(), request.args.get("key", ""))
    return render_template(
        "papers/show.html",
        page=page,
        looks_long=any(
            long_introductions(project(), name, page.row.key) for name in names_in_use(project())
        ),
        runs=citation_runs,
        in_words=in_words,
        languages=language_choices(page.paper.language),
    )


@blueprint.post("/exclude")
@leads
def exclude() -> ResponseReturnValue:
    keys, reason = request.form.getlist("paper"), request.form.get("reason", "")
    papers = counted(exclude_papers(project(), me(), keys, reason), "paper")
    flash(f"Excluded {papers}. Nothing was deleted, and Restore undoes it.")
    return back()


@blueprint.post("/restore")
@leads
def restore() -> ResponseReturnValue:
    restored = restore_papers(project(), me(), request.form.getlist("paper"))
    flash(f"Restored {counted(restored, 'paper')}, with all labels.")
    return back()


@blueprint.post("/apart")
@leads
def no_duplicate() -> ResponseReturnValue:
    set_apart(project(), me(), request.form["paper"])
    flash("It now counts as a paper of its own.")
    return back()


@blueprint.post("/fine")
@leads
def accept() -> ResponseReturnValue:
    accept_reading(project(), me(), request.form["paper"], is_fine="again" not in request.form)
    return back()


@blueprint.post("/assign")
@leads
def assign_papers() -> ResponseReturnValue:
    keys, name = request.form.getlist("paper"), request.form["person"]
    if not keys:
        raise UserError("Tick the papers to assign first.")
    blind = _MODES.get(request.form.get("mode", ""))
    done = assign(project(), keys, name, request.form["scheme"], blind)
    papers = counted(done.blind + done.assisted, "paper")
    flash(f"Assigned {papers} to {name}: {done.blind} blind, {done.assisted} with suggestions.")
    flash_warnings(done.warnings)
    return back()


@blueprint.get("/<int:paper_id>/original")
@members
def original(paper_id: int) -> Response:
    return _send(original_file(project(), me(), paper_id))


@blueprint.get("/earlier/<int:mend_id>")
@leads
def earlier(mend_id: int) -> Response:
    return _send(earlier_original(project(), mend_id))


def _send(file: OriginalFile) -> Response:
    """Only a PDF opens in the browser, which shows it outside our origin. The rest download."""
    parts = original_parts(project(), file)
    first = next(parts, b"")
    is_pdf = first.startswith(b"%PDF-")
    response = download_parts(chain([first], parts), " ".join(file.name.split()), inline=is_pdf)
    response.content_type = "application/pdf" if is_pdf else "application/octet-stream"
    response.content_length = file.size
    # Browsers do not show a PDF under `sandbox`, or without `object-src`.
    policy = "default-src 'none'; object-src 'self'" if is_pdf else "sandbox"
    response.headers["Content-Security-Policy"] = policy
    return response
