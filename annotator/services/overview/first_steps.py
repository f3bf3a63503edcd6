"""A new project's first question, what to label, and how far setting up has come."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select

from annotator.authoring.ready_made import READY_MADE, ready_scheme
from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.domain.scope import Scope
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    list_schemes,
    schemes_in_use,
    used_schemes,
)
from annotator.services.core.scope import is_narrowed, load_scope
from annotator.services.schemes.putting_aside import bring_back, put_aside
from annotator.services.schemes.ready_made import copy_ready_made
from annotator.services.study.plan import able_people
from annotator.services.study.scope import set_scope
from annotator.services.study.scope_sizes import count_wanted
from annotator.services.study.stored_plan import load_plan
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow

_SETTING = "first_steps"
OWN_SCOPES = {  # of the ready-made schemes that are for one section
    "introduction-moves": Scope(sections=("introduction",)),
    "abstract-moves": Scope(sections=("abstract",)),
}


@dataclass(frozen=True)
class Setup:
    chosen: bool  # the lead has said what to label
    part: bool  # and that it is only a part of each paper
    narrowed: bool  # some scheme has a scope or a sample, which takes something
    papers: int
    people: int


def setup_under_way(project: Project) -> Setup | None:
    """None once the plan has started, or anyone has been given a paper by hand."""
    with project.database.read() as session:
        given = select(Assignment.id).filter_by(kind="paper").limit(1)
        if session.scalar(given) or load_plan(session).started_at:
            return None
        answer = get_setting(session, _SETTING)
        narrowed = [x.name for x in schemes_in_use(session) if is_narrowed(session, x.name)]
        papers = session.scalars(select(func.count(PaperRow.id)).filter_by(excluded=None)).one()
        people = len(able_people(session))
    return Setup(
        chosen=bool(answer or narrowed),
        part=answer.get("part", False),
        narrowed=any(count_wanted(project, name) for name in narrowed),
        papers=papers,
        people=people,
    )


def offered_schemes(project: Project) -> list[Scheme]:
    """The project's own, then the ready-made ones of which it has no copy under their name."""
    own = {each.name: each for each in list_schemes(project)}
    return [*own.values(), *(ready_scheme(name) for name in READY_MADE if name not in own)]


def choose_schemes(project: Project, names: Collection[str], *, part: bool) -> None:
    """Put these offered schemes in use, and all others aside unless they have labels or work."""
    if not names:
        raise UserError("Tick a scheme, or type labels of your own.")
    own = {each.name for each in list_schemes(project)}
    for name in dict.fromkeys(names):
        if name in own:
            bring_back(project, name)
        else:
            copy_ready_made(project, name, name)
    with project.database.read() as session:
        unwanted = own - {*names} - used_schemes(session)
    put_aside(project, unwanted)
    with project.database.write() as session:
        put_setting(session, _SETTING, {"part": part})
    for name in OWN_SCOPES.keys() & names:
        _switch_own_scope(project, name, on=part)


def _switch_own_scope(project: Project, scheme: str, *, on: bool) -> None:
    """Any other scope is the lead's own work, and stays."""
    old, new = (Scope(), OWN_SCOPES[scheme]) if on else (OWN_SCOPES[scheme], Scope())
    with project.database.read() as session:
        if load_scope(session, scheme) != old:
            return
    with suppress(UserError):  # no paper has the section, so the lead is asked for a scope
        set_scope(project, scheme, new)
