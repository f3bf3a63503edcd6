"""The lead's Agreement page, the units behind its numbers, and its downloads."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import PurePosixPath
from typing import Any, TypeVar

from flask import (
    Blueprint,
    Response,
    get_template_attribute,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import TypeAdapter, ValidationError

from annotator.agreement.display.downloads import table_csv, table_latex
from annotator.agreement.display.page import report_body, report_file, stylesheet
from annotator.agreement.display.tables import tables
from annotator.agreement.filters import Filters, Selection
from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paging import CHOICES_SHOWN, Page, has_words, page_of
from annotator.domain.wording import counted
from annotator.importers.columns import RATING_ROLES
from annotator.services.core.blindness import BlindError
from annotator.services.core.schemes import get_scheme
from annotator.services.review import agreement
from annotator.services.review.agreement import Labels, ReportRequest, question_of
from annotator.storage.tables.jobs import Job
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_metadata, chosen_scheme, page_number, words_to_find
from annotator.web.columns import chosen_columns, offered
from annotator.web.downloads import download_bytes
from annotator.web.presenting import waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("agreement", __name__, url_prefix="/agreement")

_FILTERS, _SELECTION = TypeAdapter(Filters), TypeAdapter(Selection)
_LISTS = ("annotators", "papers", "sections", "labels")
_Asked = TypeVar("_Asked", Filters, Selection)


@blueprint.get("")
@leads
def index() -> ResponseReturnValue:
    return _ask(agreement.current_labels(project(), me(), chosen_scheme().name))


@blueprint.get("/<int:job_id>/again")
@leads
def again(job_id: int) -> ResponseReturnValue:
    """An uploaded table's report with other filters."""
    return _ask(question_of(agreement.stored(project(), me(), job_id)).labels)


def _ask(labels: Labels) -> ResponseReturnValue:
    filters = _from_address(_FILTERS, metadata=chosen_metadata())
    job = agreement.ask(
        project(), ReportRequest(labels, request.args.get("grouping") or None, filters)
    )
    # Waiting happens at the job's own address: here, every new label would start another job.
    return _page(job) if job.state == "done" else redirect(url_for(".report", job_id=job.id), 303)


@blueprint.post("/tables")
@leads
def upload() -> ResponseReturnValue:
    table, multiple = uploaded_files("table")[0], "multiple" in request.form
    job = agreement.upload_table(project(), me(), *table, multiple=multiple)
    return redirect(url_for(".report", job_id=job.id), 303)


@blueprint.post("/<int:job_id>/columns")
@leads
def read_again(job_id: int) -> ResponseReturnValue:
    shown, multiple = agreement.stored(project(), me(), job_id), "multiple" in request.form
    job = agreement.read_again(project(), shown, chosen_columns(), multiple=multiple)
    return redirect(url_for(".report", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def report(job_id: int) -> str:
    job = agreement.stored(project(), me(), job_id)
    return waiting_page(job, "Working out agreement") or _page(job)


def _page(job: Job) -> str:
    question = question_of(job)
    name = question.labels.scheme
    result, own_address = job.result or {}, url_for(".report", job_id=job.id)
    labels, table = question.labels, result.get("table", {})
    about_table = {"job": job, "labels": labels, "table": table, "roles": offered(RATING_ROLES)}
    if "error" in table or (table.get("doubt") and not labels.checked):
        return render_template("review/agreement/table.html", **about_table)

    def paged(key: str, rows: Sequence[Any]) -> tuple[Page[Any], Markup]:
        shown, pages = (
            page_of(rows, page_number(f"{key}-page")),
            get_template_attribute("parts.html", "pages"),
        )
        return shown, pages(shown, f"{key}-page", anchor=key, path=own_address)

    titles, words = result["choices"]["papers"], words_to_find()
    papers = [key for key, title in titles.items() if has_words(words, key, title)]
    body = report_body(
        result,
        paged=paged,
        is_open=lambda key: f"{key}-page" in request.args,
        link=lambda selection: url_for(".select", job_id=job.id, **_to_address(selection)),
        download=lambda key, kind: url_for(".table_file", job_id=job.id, key=key, kind=kind),
    )
    return render_template(
        "review/agreement/report.html",
        **about_table,
        report=job.result,
        question=question,
        body=body,
        papers=page_of(papers, size=CHOICES_SHOWN),
        scheme=name and get_scheme(project(), name),
        stale=name and agreement.current_labels(project(), me(), name) != question.labels,
        missed=name and agreement.missed_papers(project(), me(), name),
    )


@blueprint.get("/blind")
@leads
def confirm() -> ResponseReturnValue:
    """Asks the lead whether to give up their blindness, and goes to the report once they have."""
    scheme = chosen_scheme().name
    if papers := agreement.missed_papers(project(), me(), scheme):
        raise BlindError(papers)
    return redirect(url_for(".index", scheme=scheme), 303)


@blueprint.get("/<int:job_id>/units")
@leads
def select(job_id: int) -> ResponseReturnValue:
    question = replace(
        question_of(agreement.stored(project(), me(), job_id)),
        selection=_from_address(_SELECTION),
        page=page_number(),
    )
    job = agreement.ask(project(), question)
    return redirect(url_for(".units", job_id=job_id, units_id=job.id), 303)


@blueprint.get("/<int:job_id>/units/<int:units_id>")
@leads
def units(job_id: int, units_id: int) -> str:
    job = agreement.stored(project(), me(), units_id, agreement.UNITS)
    question = question_of(job)
    selection, name = question.selection or Selection(), question.labels.scheme
    return waiting_page(job, "Finding them") or render_template(
        "review/agreement/units.html",
        found=agreement.see_units(project(), me(), job),
        question=question,
        scheme=name and get_scheme(project(), name),
        back=url_for(".report", job_id=job_id),
        address=lambda **changes: url_for(
            ".select", job_id=job_id, **_to_address(selection) | changes
        ),
    )


@blueprint.get("/<int:job_id>/report.html")
@leads
def whole_file(job_id: int) -> Response:
    job, result, name = _finished(job_id)
    scheme = question_of(job).labels.scheme
    title = (scheme and get_scheme(project(), scheme).title) or name
    page = report_file(result, f"Agreement: {title}", job.created_at.date())
    return download_bytes(page.encode(), f"agreement-{name}.html")


@blueprint.get("/<int:job_id>/<key>.<any(csv, tex):kind>")
@leads
def table_file(job_id: int, key: str, kind: str) -> Response:
    _, result, name = _finished(job_id)
    for table in tables(result):
        if table.key == key:
            data = (
                table_csv(table, result) if kind == "csv" else table_latex(table, result).encode()
            )
            return download_bytes(data, f"agreement-{name}-{key}.{kind}")
    raise NotFoundError("This report has no such table.")


@blueprint.get("/report.css")
@leads
def styles() -> Response:
    return Response(stylesheet(), mimetype="text/css")


def _finished(job_id: int) -> tuple[Job, dict[str, Any], str]:
    """A report's job, the report as a download gives it, and a name for its files."""
    job = agreement.stored(project(), me(), job_id)
    if job.result is None or "error" in job.result.get("table", {}):
        raise NotFoundError("This report is not ready. Open the Agreement page and wait for it.")
    labels, result = question_of(job).labels, job.result
    if labels.withheld:
        papers = counted(len(labels.withheld), "paper")
        note = f"Leaves out {papers} that the lead was still labelling blind."
        result = result | {"withheld": note, "warnings": [note, *result["warnings"]]}
    return job, result, labels.scheme or PurePosixPath(labels.table or "").stem


def _from_address(adapter: TypeAdapter[_Asked], **given: Any) -> _Asked:
    values: dict[str, Any] = {name: value for name, value in request.args.items() if value}
    values |= {name: request.args.getlist(name) for name in _LISTS}
    try:
        return adapter.validate_python(values | given)
    except ValidationError as error:
        wrong = error.errors()[0]
        raise UserError(
            f"“{wrong['input']}” is not understood as “{wrong['loc'][0]}”. "
            "Go back to the Agreement page and choose again."
        ) from None


def _to_address(selection: Selection) -> dict[str, Any]:
    return {name: value for name, value in asdict(selection).items() if value}
