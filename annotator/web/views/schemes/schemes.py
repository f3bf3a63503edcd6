"""Reading schemes and guidelines, their versions, and what has changed in them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.authoring.scheme_wording import in_form_words
from annotator.domain.errors import UserError
from annotator.domain.roles import ROLES
from annotator.services.core.schemes import get_scheme
from annotator.services.labelling import scheme_news
from annotator.services.schemes import putting_aside, scheme_history
from annotator.services.schemes.past_merges import not_restored
from annotator.services.schemes.scheme_editing import get_version
from annotator.services.schemes.scheme_files import unloaded_files
from annotator.storage.tables.schemes import VERSION_KINDS, VersionKind
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import go_to
from annotator.web.markdown import markdown_html
from annotator.web.scheme_form import make_own_scheme

blueprint = Blueprint("schemes", __name__, url_prefix="/schemes")


@blueprint.get("")
@members
def index(error: str | None = None) -> str:
    unloaded = unloaded_files(project()) if me().is_lead else []
    return render_template("schemes/index.html", unloaded=unloaded, error=error)


@blueprint.post("")
@leads
def create() -> ResponseReturnValue:
    try:
        name = make_own_scheme()
    except UserError as error:
        return index(in_form_words(error)), 400
    flash(
        "Now describe each label, write the guideline, and say in the plan who labels it.", "good"
    )
    return redirect(url_for(".labels", name=name), 303)


@blueprint.post("/aside")
@leads
def put_aside() -> ResponseReturnValue:
    putting_aside.put_aside(project(), request.form.getlist("name"))
    flash("Put aside, with nothing lost. You can bring it back under “Add a scheme”.", "good")
    return redirect(url_for(".index"), 303)


@blueprint.post("/<name>/use")
@leads
def bring_back(name: str) -> ResponseReturnValue:
    putting_aside.bring_back(project(), name)
    flash("It is in use again. Say in the plan who labels it.", "good")
    return redirect(url_for(".index"), 303)


@blueprint.get("/<name>")
@members
def labels(name: str) -> str:
    scheme = get_scheme(project(), name)
    idle = putting_aside.idle_shipped_schemes(project()) if me().is_lead else []
    return render_template("schemes/labels.html", scheme=scheme, idle=idle, roles=ROLES)


@blueprint.get("/<name>/guideline")
@members
def guideline(name: str) -> str:
    version = get_version(project(), name, "guideline")
    return render_template(
        "schemes/guideline.html",
        scheme=get_scheme(project(), name),
        version=version,
        html=markdown_html(version.text),
    )


@blueprint.get("/<name>/versions")
@members
def versions(name: str) -> str:
    return render_template(
        "schemes/versions.html",
        scheme=get_scheme(project(), name),
        versions=scheme_history.list_versions(project(), name),
    )


@blueprint.get("/<name>/versions/<any(scheme, guideline):kind>/<int:number>")
@members
def version(name: str, kind: VersionKind, number: int) -> str:
    shown = get_version(project(), name, kind, number)
    return render_template(
        "schemes/version.html",
        scheme=get_scheme(project(), name),
        version=shown,
        html=markdown_html(shown.text) if kind == "guideline" else None,
        changes=scheme_history.change_made_by(project(), name, kind, number),
        not_restored=not_restored(project(), name, number) if kind == "scheme" else [],
    )


@blueprint.get("/<name>/news")
@members
def news(name: str) -> str:
    return render_template(
        "schemes/news.html",
        scheme=get_scheme(project(), name),
        changes=scheme_history.news(project(), me(), name),
    )


@blueprint.post("/<name>/news")
@members
def mark_read(name: str) -> ResponseReturnValue:
    scheme, guideline = (request.form.get(kind, 0, type=int) for kind in VERSION_KINDS)
    scheme_news.mark_read(project(), me(), name, scheme, guideline)
    return go_to(None)
