"""Exploring the labelled corpus: search, the citation index, and a paper's map and summary."""

from functools import partial
from io import BytesIO
from typing import Any, get_args
from urllib.parse import urlencode

from flask import Blueprint, Response, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.utils import secure_filename

from annotator.domain.scheme import Scheme
from annotator.exploring.citation_map import Link
from annotator.exploring.counts import SOURCE_TAGS, SOURCE_WORDS
from annotator.exploring.map_drawing import draw_map, usual_cards
from annotator.exploring.meanings import choose, usable
from annotator.exploring.summary import DEFAULT_LENGTH, HEADINGS
from annotator.exploring.words import QueryError
from annotator.services.core.people import list_people
from annotator.services.core.schemes import list_schemes
from annotator.services.exploring import hidden_from_lead, index, index_download, papers, search
from annotator.services.exploring.chosen_works import labelling_of
from annotator.services.exploring.work_corrections import list_corrections
from annotator.services.learner.training_due import ask_for_guesses
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import go_to
from annotator.web.arguments import chosen_scheme, one_of, page_number, words_to_find
from annotator.web.downloads import download_job_file
from annotator.web.presenting import waiting_page

blueprint = Blueprint("exploring", __name__, url_prefix="/explore")


_LARGEST_NUMBER = 1_000_000


@blueprint.context_processor
def _functions() -> dict[str, Any]:
    return {
        "place": _place,
        "changed": _changed,
        "usable": usable,
        "has_learner": project().config.learner.enabled,
        "source_words": SOURCE_WORDS,
        "source_tags": SOURCE_TAGS,
    }


def _place(key: str, sentence: str | None, assignment_id: int | None = None) -> str:
    """Where the person reads that sentence."""
    if me().is_lead:
        return url_for("papers.show", key=key, _anchor=sentence)
    return url_for("desk.page", assignment_id=assignment_id, _anchor=sentence)


def _changed(**changes: object) -> str:
    """This page with other arguments, from its first page of results on."""
    arguments = {**request.args, "page": None, **changes}
    kept = {name: str(value) for name, value in arguments.items() if value}
    return f"?{urlencode(kept)}"


def _number(name: str, default: int, least: int = 1) -> int:
    return min(max(request.args.get(name, default, type=int), least), _LARGEST_NUMBER)


def _citation_scheme() -> Scheme:
    scheme = choose(list_schemes(project()), "citation", request.values.get("scheme"))
    _ask_for_guesses(scheme, *usable(list_schemes(project()), "sentence")[:1])
    return scheme


def _ask_for_guesses(*schemes: Scheme) -> None:
    """The learner leaves a scheme that nobody labels alone, until a lead explores it."""
    if me().is_lead:
        ask_for_guesses(project(), *(each.name for each in schemes))


@blueprint.get("")
@members
def find() -> ResponseReturnValue:
    given, scheme = request.args, chosen_scheme()
    query = search.Query(
        given.get("q", "").strip(),
        given.get("label", ""),
        given.get("section", "").strip(),
        given.get("annotator", ""),
        one_of("source", (None, *get_args(search.Source))),
        _number("tenth", 0, least=0) or None,
        page_number(),
    )
    _ask_for_guesses(scheme)
    people = list_people(project()) if me().is_lead else []
    form = partial(
        render_template, "exploring/search.html", scheme=scheme, query=query, people=people
    )
    try:
        return form(results=search.search(project(), me(), scheme, query))
    except QueryError as error:
        return form(results=None, refusal=str(error)), 400


@blueprint.post("/include")
@leads
def include_reserved() -> ResponseReturnValue:
    hidden_from_lead.include_reserved(project(), me())
    return go_to(request.form.get("next") or url_for(".find"))


@blueprint.get("/papers")
@members
def choose_paper() -> str:
    words = words_to_find()
    rows = papers.explorable_papers(project(), me(), words, page_number())
    return render_template("exploring/papers.html", rows=rows, words=words)


@blueprint.get("/map")
@members
def citation_map() -> str:
    found = papers.paper_map(project(), me(), request.args["key"], _citation_scheme().name)
    cards = _number("sentences", usual_cards(found.citations), least=0)

    def address(link: Link) -> str:
        return _place(link.citing, link.best.quote.sentence, found.assignment_id)

    drawing = Markup(draw_map(found.citations, cards, address))  # lxml has escaped all text
    return render_template("exploring/map.html", found=found, drawing=drawing, cards=cards)


@blueprint.get("/svg")
@members
def download_map() -> Response:
    found = papers.paper_map(project(), me(), request.args["key"], _citation_scheme().name)
    drawing = draw_map(found.citations, _number("sentences", usual_cards(found.citations), least=0))
    name = secure_filename(f"{found.row.key} citation map.svg")
    return send_file(BytesIO(drawing.encode()), "image/svg+xml", True, name)


@blueprint.get("/summary")
@members
def summary() -> str:
    length, background = _number("length", DEFAULT_LENGTH), "background" in request.args
    found = papers.paper_summary(
        project(),
        me(),
        request.args["key"],
        request.args.get("scheme"),
        length,
        background=background,
    )
    _ask_for_guesses(found.scheme)
    return render_template(
        "exploring/summary.html",
        found=found,
        length=length,
        background=background,
        headings=HEADINGS,
    )


@blueprint.get("/works")
@leads
def works() -> str:
    scheme, words, page = _citation_scheme(), request.args.get("q", "").strip(), page_number()
    order = one_of("order", get_args(index.Order))
    return render_template(
        "exploring/works.html",
        scheme=scheme,
        index=index.citation_index(project(), me(), scheme, words, order, page),
        corrections=list_corrections(project()).total,
        words=words,
        order=order,
        page=page,
        page_size=index.WORKS_PAGE,
    )


@blueprint.get("/works/<int:paper_id>/<int:number>")
@leads
def work(paper_id: int, number: int) -> str:
    scheme, given, page = _citation_scheme(), request.args, page_number()
    chosen = {name: given.get(name, "") for name in ("stance", "label")}
    found = index.work_page(
        project(), me(), scheme, (paper_id, number), own="own" in given, page=page, **chosen
    )
    return render_template(
        "exploring/work.html",
        scheme=scheme,
        found=found,
        labelling=labelling_of(project(), scheme.name, found.work.entry),
        own="own" in given,
        page=page,
        page_size=index.PAPERS_PAGE,
        **chosen,
    )


@blueprint.post("/tables")
@leads
def ask_for_table() -> ResponseReturnValue:
    form = request.form
    job = index_download.ask_for_table(
        project(), me(), _citation_scheme(), form["rows"], form["format"]
    )
    return redirect(url_for(".table", job_id=job.id), 303)


@blueprint.get("/tables/<int:job_id>")
@leads
def table(job_id: int) -> str:
    job = index_download.table_job(project(), me(), job_id)
    waiting = waiting_page(job, "Writing the citation index")
    return waiting or render_template("exploring/table.html", job=job)


@blueprint.get("/tables/<int:job_id>/file")
@leads
def download_table(job_id: int) -> Response:
    job = index_download.table_job(project(), me(), job_id)
    return download_job_file(job, index_download.see_table(project(), me(), job))
