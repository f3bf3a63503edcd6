"""What to label: a scheme's scope, its corrections for single papers, and its sample."""

import hashlib
from typing import Any, get_args

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.paging import has_words, page_of
from annotator.domain.scheme import Scheme
from annotator.domain.scope import ChosenWork, Scope
from annotator.domain.section_kinds import KINDS, section_choices
from annotator.domain.unit_sample import margin
from annotator.domain.wording import counted
from annotator.services.core import jobs
from annotator.services.core.schemes import get_scheme
from annotator.services.exploring.chosen_works import find_works
from annotator.services.overview.first_steps import setup_under_way
from annotator.services.study import first_steps, scope_changes
from annotator.services.study.long_introductions import confirm_introductions, long_introductions
from annotator.services.study.scope import correct_paper
from annotator.services.study.scope_corrections import Edit, Part
from annotator.services.study.scope_papers import describe_paper, describe_papers
from annotator.services.study.scope_sizes import (
    ScopeSizes,
    Stratum,
    count_wanted,
    hidden_labels,
    read_sizes,
    refuse_size,
)
from annotator.web.access import leads, me, project
from annotator.web.addresses import back
from annotator.web.arguments import (
    METADATA_FIELD,
    chosen_scheme,
    integer,
    one_of,
    page_number,
    words_to_find,
)
from annotator.web.presenting import waiting_page

blueprint = Blueprint("scope", __name__, url_prefix="/scope")

_AT_ONCE = 100  # papers. A change reads them all, so with more it is a job
_ROWS = 10  # each needs its paper loaded
_MOST_CITED = 5  # works, offered before any word is typed


@blueprint.app_template_global()
def extent_of(scheme: Scheme) -> str:
    return counted(count_wanted(project(), scheme.name), scheme.unit)


@blueprint.app_template_filter()
def work_key(work: ChosenWork) -> str:
    return hashlib.blake2b(work.model_dump_json().encode(), digest_size=8).hexdigest()


@blueprint.get("")
@leads
def first() -> ResponseReturnValue:
    """The scheme that has a scope or a sample, if one has."""
    name = next(iter(first_steps.labelled_schemes(project())), None) or chosen_scheme().name
    return redirect(url_for(".index", scheme=name))


@blueprint.get("/<scheme>")
@leads
def index(scheme: str) -> str:
    return _page(read_sizes(project(), scheme), {})


def _page(sizes: ScopeSizes, refused: dict[str, Any]) -> str:
    """The forms show what was `refused`, so that it need not be typed again."""
    corrected = [each for each in sizes.corpus if each.key in sizes.scope.corrections]
    lists = {"missed": sizes.missed, "taken": sizes.taken, "corrected": corrected}
    lists = {name: papers for name, papers in lists.items() if papers}
    shown, words = one_of("list", lists or ["taken"]), words_to_find()
    papers = [x for x in lists.get(shown, ()) if not words or has_words(words, x.key, x.title)]
    setup, name = setup_under_way(project()), sizes.scheme.name
    return render_template(
        "study/scope.html",
        long_introductions=long_introductions(project(), name),
        part_is_due=setup and setup.part and not setup.narrowed,
        sizes=sizes,
        scheme=sizes.scheme,
        answer=scope_changes.scope_sentence(sizes),
        sample_answer=scope_changes.sample_sentence(sizes),
        draft=Scope.model_validate(refused["scope"]) if "scope" in refused else sizes.scope,
        asked=refused.get("sample") or sizes.sample,
        kinds=KINDS,
        lists=lists,
        shown=shown,
        rows=describe_papers(project(), sizes, page_of(papers, page_number(), _ROWS)),
        next_step=first_steps.next_step(project(), name),
    )


@blueprint.post("/<scheme>")
@leads
def save(scheme: str) -> ResponseReturnValue:
    sizes, form = read_sizes(project(), scheme), request.form
    values = {
        name.removeprefix(METADATA_FIELD): tuple(dict.fromkeys(filter(None, map(str.strip, typed))))
        for name, typed in form.lists()
        if name.startswith(METADATA_FIELD)
    }
    scope = Scope(
        sections=section_choices([*form.getlist("section"), *form.get("headings", "").split(";")]),
        works=_ticked_works(sizes.scope),
        formal_only="formal_only" in form,
        metadata={column: each for column, each in values.items() if each},
    )
    return _change(sizes, {"scope": scope.model_dump(mode="json")})


def _ticked_works(scope: Scope) -> tuple[ChosenWork, ...]:
    """Each was in the scope already, or was found by words that the form sends with it."""
    known, ticked = {work_key(work): work for work in scope.works}, request.form.getlist("work")
    for words in dict.fromkeys(request.form.getlist("found_by")):
        if not known.keys() >= set(ticked):
            known |= {work_key(work): work for work, _, _ in find_works(project(), words)}
    if not known.keys() >= set(ticked):
        raise UserError("The cited works changed meanwhile, so nothing was saved. Choose again.")
    return tuple(known[key] for key in dict.fromkeys(ticked))


@blueprint.get("/<scheme>/works")
@leads
def works(scheme: str) -> str:
    get_scheme(project(), scheme)
    words = words_to_find().strip()
    found = find_works(project(), words) if words else find_works(project(), words, _MOST_CITED)
    return render_template("study/scope_works.html", found=found, words=words)


@blueprint.post("/<scheme>/sample")
@leads
def sample(scheme: str) -> ResponseReturnValue:
    sizes, form = read_sizes(project(), scheme), request.form
    if "drop" in form:
        return _change(sizes, {"sample": None})
    size, seed = form.get("size", type=integer), form.get("seed", type=integer)
    if size is None or (seed is None and form.get("seed", "").strip()):
        raise UserError("The size and the seed must be whole numbers. Nothing was drawn.")
    return _change(sizes, {"sample": {"size": size, "by": form.get("by", ""), "seed": seed}})


@blueprint.post("/<scheme>/long-introductions")
@leads
def confirm_long(scheme: str) -> ResponseReturnValue:
    confirm_introductions(project(), request.form.getlist("paper"))
    return redirect(url_for(".index", scheme=scheme), 303)


@blueprint.get("/<scheme>/margin")
@leads
def foresee(scheme: str) -> str:
    """What a size would buy. It writes nothing."""
    sizes, by = read_sizes(project(), scheme), request.args.get("by", "")
    size = max(request.args.get("size", 1, integer), 1)
    units = {value: each.units for value, each in sizes.strata(by).items()}
    try:
        refuse_size(units, size, by)
    except UserError as error:
        return render_template("study/scope_margin.html", refusal=str(error))
    strata = {value: Stratum(each, min(each, size)) for value, each in units.items()}
    return render_template(
        "study/scope_margin.html", sizes=sizes, by=by, strata=strata, margin=margin(strata.values())
    )


def _change(sizes: ScopeSizes, asked: dict[str, Any]) -> ResponseReturnValue:
    asked = asked | {"scheme": sizes.scheme.name}
    if len(sizes.corpus) > _AT_ONCE:
        job = jobs.submit(project(), me(), "scope", asked)
        return redirect(url_for(".changing", scheme=sizes.scheme.name, job_id=job.id), 303)
    try:
        return _changed(asked, scope_changes.make_change(project(), asked))
    except UserError as error:
        return _refused(asked, str(error)), 400


@blueprint.get("/<scheme>/<int:job_id>")
@leads
def changing(scheme: str, job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "scope")
    if not job.finished:
        return waiting_page(job, "Reading the papers") or ""
    if job.result:
        return _changed(job.arguments, job.result["message"])
    return _refused(job.arguments, job.error or "")


def _changed(asked: dict[str, Any], message: str) -> ResponseReturnValue:
    flash(message, "good")
    return redirect(url_for(".index", scheme=asked["scheme"]), 303)


def _refused(asked: dict[str, Any], message: str) -> str:
    flash(message, "error")
    return _page(read_sizes(project(), asked["scheme"]), asked)


@blueprint.get("/<scheme>/paper")
@leads
def paper(scheme: str) -> str:
    row = describe_paper(project(), scheme, request.args.get("key", ""))
    words = words_to_find()
    others = [x for x in row.paper.references if x not in row.cited and has_words(words, x.text)]
    return render_template(
        "study/scope_paper.html", scheme=get_scheme(project(), scheme), row=row, others=others
    )


@blueprint.post("/<scheme>/paper")
@leads
def correct(scheme: str) -> ResponseReturnValue:
    form, key = request.form, request.args.get("key", "")
    if form.get("part") not in get_args(Part):
        raise UserError("The form was not understood. Reload the page, and try again.")
    edit = Edit(one_of("part", get_args(Part)), "leave" not in form, form.get("name", ""))
    unit = get_scheme(project(), scheme).unit
    correct_paper(project(), scheme, key, edit)
    units = counted(describe_paper(project(), scheme, key).units, unit)
    hidden = scope_changes.hidden_note(hidden_labels(project(), scheme, key))
    flash(f"The scope now takes {units} of {key}. {hidden}".strip(), "good")
    reply = back()
    if not hidden:  # or else the message, at the top, must be seen
        reply.location += "#papers"
    return reply
