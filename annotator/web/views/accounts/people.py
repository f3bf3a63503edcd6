"""The lead's pages of people: inviting them, their papers, their role, and removing them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.wording import counted
from annotator.services.accounts.logins import add_user, reset_link
from annotator.services.accounts.tokens import revoke_tokens
from annotator.services.admin.hosts import NETWORK, shared_addresses
from annotator.services.core.people import get_person, list_people
from annotator.services.core.schemes import get_scheme
from annotator.services.learner.former_annotators import possible_models
from annotator.services.study import membership
from annotator.services.study.assignments import assignments_page
from annotator.services.study.handover import Handover, withdraw
from annotator.services.study.plan import get_plan, join, outlook
from annotator.services.study.progress import get_progress
from annotator.services.study.rounds import repeated_rounds
from annotator.storage.tables.people import Role
from annotator.web.access import leads, project
from annotator.web.addresses import back, invitation_link
from annotator.web.arguments import page_number
from annotator.web.server import is_at_the_server, running_server

blueprint = Blueprint("people", __name__, url_prefix="/people")


@blueprint.get("")
@leads
def index() -> str:
    return _page()


@blueprint.post("")
@leads
def invite() -> str:
    name = request.form["name"]
    secret = add_user(project(), name, _role())
    if "join" in request.form:
        join(project(), name)
    return _page(name, secret)


@blueprint.post("/link")
@leads
def new_link() -> str:
    return _page(request.form["name"], reset_link(project(), request.form["name"]))


@blueprint.get("/<int:user_id>")
@leads
def show(user_id: int) -> str:
    person = get_person(project(), user_id)
    assignments, handed_in = assignments_page(project(), person, page_number())
    return render_template(
        "accounts/people/show.html",
        person=person,
        repeated=repeated_rounds(project(), user_id),
        assignments=assignments,
        handed_in=handed_in,
        may_be_a_model=any(each.id == person.id for each in possible_models(project())),
        plan=get_plan(project()),
    )


@blueprint.post("/join")
@leads
def join_plan() -> ResponseReturnValue:
    join(project(), request.form["name"])
    flash(f"{request.form['name']} is in the plan.", "good")
    return back()


@blueprint.post("/role")
@leads
def set_role() -> ResponseReturnValue:
    membership.set_role(project(), request.form["name"], _role())
    flash(f"{request.form['name']} now has the role of {_role()}.", "good")
    return back()


@blueprint.post("/revoke")
@leads
def revoke() -> ResponseReturnValue:
    count = revoke_tokens(project(), request.form["name"])
    flash(f"Revoked {counted(count, 'link or token', 'links and tokens')}.", "good")
    return back()


@blueprint.post("/remove")
@leads
def remove() -> ResponseReturnValue:
    name = request.form["name"]
    _tell(f"Removed {name}. Their labels stay.", membership.remove(project(), name))
    if lone := outlook(project()).lone_schemes:
        titles = [get_scheme(project(), each).title or each for each in lone]
        flash(
            f"Only one person now labels {' and '.join(titles)}, and agreement takes two. "
            "Invite someone, or add yourself to the plan.",
            "warning",
        )
    return redirect(url_for(".index"), 303)


@blueprint.post("/bring-back")
@leads
def bring_back() -> ResponseReturnValue:
    membership.bring_back(project(), request.form["name"])
    flash(f"{request.form['name']} is back.", "good")
    return redirect(url_for(".index"), 303)


@blueprint.post("/assignments/<int:assignment_id>/withdraw")
@leads
def take_back(assignment_id: int) -> ResponseReturnValue:
    handover = withdraw(project(), assignment_id)
    _tell("The paper is off their list. Any labels that they gave on it stay.", handover)
    return back()


def _tell(done: str, handover: Handover) -> None:
    flash(f"{done} {handover.in_words()}".strip(), "warning" if handover.unassigned else "good")


def _role() -> Role:
    return "lead" if request.form.get("role") == "lead" else "annotator"


def _page(invited: str = "", secret: str | None = None) -> str:
    """A link is shown in the reply itself and never again, as only its hash is kept."""
    server = running_server()
    return render_template(
        "accounts/people/index.html",
        people=list_people(project(), removed=True),
        work={worker.person.id: worker.work for worker in get_progress(project()).workers},
        plan=get_plan(project()),
        server=server,
        addresses=shared_addresses(server.settings) if server else [],
        at_the_server=is_at_the_server(),
        NETWORK=NETWORK,
        invited=invited,
        link=secret and invitation_link(secret),
    )
