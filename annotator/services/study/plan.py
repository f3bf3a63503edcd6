"""Setting and starting the plan, and keeping the work in line with it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.dealing import Part
from annotator.domain.errors import UserError
from annotator.domain.plan import Plan
from annotator.services.core.people import user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.study.dealing import Deal, carry_out, follow, work_out
from annotator.services.study.sample import (
    IN_CORPUS,
    load_plan,
    mark_sample,
    seeded,
    store_plan,
)
from annotator.storage.tables.base import now
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import Token, User


class StalePlanError(UserError):
    """The plan changed while the lead's form was open. `merged` has both sets of changes."""

    def __init__(self, merged: Plan) -> None:
        super().__init__(
            "The plan or its people changed while this page was open, so nothing was saved. "
            "Here it is as it stands now, with your changes. Check it, and save again."
        )
        self.merged = merged


@dataclass(frozen=True)
class Share:
    """What the plan gives one person."""

    person: User
    papers: int
    blind: int
    units: int
    left: int


@dataclass(frozen=True)
class Outlook:
    """A plan with what follows from it for the papers and people of today."""

    plan: Plan
    base: Plan  # the stored plan, as a form shows it
    people: list[User]
    parts: Counter[Part]  # papers
    sample: list[PaperRow]
    sample_wanted: int
    sighted: int  # papers of the sample that lack two blind people, in a team that has them
    checks: int
    practising: set[str]  # the schemes in which a practice paper is ready
    shares: list[Share]

    @property
    def papers(self) -> int:
        """Those of the corpus, so neither pilots nor practice papers."""
        return self.parts["plain"] + self.parts["sample"]

    @property
    def teams(self) -> dict[str, tuple[int, ...]]:
        return {scheme: team for scheme, team in (self.plan.teams or {}).items() if team}

    @property
    def lone_schemes(self) -> list[str]:
        return [scheme for scheme, team in self.teams.items() if len(team) == 1]

    @property
    def largest_team(self) -> int:
        return max(map(len, self.teams.values()), default=0)


def able_people(session: Session) -> list[User]:
    """Those who can log in or were invited, unlike the owners of imported labels."""
    reachable = User.password_hash.is_not(None) | User.id.in_(select(Token.user_id))
    query = select(User).where(User.removed_at.is_(None), reachable | User.simulated)
    return list(session.scalars(query.order_by(User.folded_name)))


def _with_teams(session: Session, plan: Plan) -> Plan:
    """Until the lead chooses, the annotators label everything. Leads join fewer than two."""
    if plan.teams is not None:
        return plan
    people = able_people(session)
    annotators = [person for person in people if not person.is_lead]
    team = tuple(person.id for person in (annotators if len(annotators) > 1 else people))
    return plan.model_copy(update={"teams": {each.name: team for each in load_schemes(session)}})


def _as_shown(session: Session, plan: Plan) -> Plan:
    """With the ticks that the form has for it: of every scheme, and of nobody who was removed."""
    teams, able = _with_teams(session, plan).teams or {}, {x.id for x in able_people(session)}
    shown = {x.name: tuple(able.intersection(teams.get(x.name, ()))) for x in load_schemes(session)}
    return plan.model_copy(update={"teams": shown})


def _changed(session: Session, changes: Mapping[str, Any]) -> Plan:
    before = load_plan(session)
    plan = seeded(session, Plan.model_validate(before.model_dump() | dict(changes)))
    if before.started_at and before.seed not in (None, plan.seed):
        raise UserError("The seed cannot change once the plan has started.")
    return plan


def outlook(project: Project, **changes: Any) -> Outlook:
    """Of the stored plan, or of what it would be with these changes. It writes nothing."""
    with project.database.read() as session:
        plan = _with_teams(session, _changed(session, changes))
        dealt = work_out(session, plan, afresh=bool(changes) or not plan.started_at)
        people, base = able_people(session), _as_shown(session, load_plan(session))
        papers = session.scalars(select(PaperRow).where(IN_CORPUS).order_by(PaperRow.id)).all()
    return Outlook(
        dealt.plan,
        base,
        people,
        parts=Counter(paper.part for paper in dealt.papers.values()),
        sample=[paper for paper in papers if paper.family in dealt.sample],
        sample_wanted=dealt.plan.sample_size(len({paper.family for paper in papers})),
        sighted=_sighted(dealt),
        checks=len({work.paper for work in dealt.wanted.values() if work.check and work.counts}),
        practising={
            name for each in dealt.papers.values() if each.part == "practice" for name in each.sizes
        },
        shares=[share for person in people if (share := _share(dealt, person)).papers],
    )


def _sighted(dealt: Deal) -> int:
    blind = Counter(
        (work.paper, work.scheme)
        for work in dealt.wanted.values()
        if work.blind and work.counts and work.paper in dealt.papers
        # Whoever has begun may have seen others' labels since, as in a discussion.
        if not work.movable or (work.person, dealt.papers[work.paper].family) not in dealt.seen
    )
    teams = dealt.plan.teams or {}
    return sum(
        any(
            size and blind[paper.id, name] < 2 <= len(teams[name])
            for name, size in paper.sizes.items()
        )
        for paper in dealt.papers.values()
        if paper.part == "sample"
    )


def _share(dealt: Deal, person: User) -> Share:
    works = [
        work
        for work in dealt.wanted.values()
        if work.person == person.id and work.counts and work.paper in dealt.papers
        if dealt.papers[work.paper].part != "practice"
    ]
    return Share(
        person,
        papers=len({work.paper for work in works}),
        blind=len({work.paper for work in works if work.blind}),
        units=sum(dealt.papers[work.paper].sizes.get(work.scheme, 0) for work in works),
        left=sum(work.left for work in works),
    )


def get_plan(project: Project) -> Plan:
    with project.database.read() as session:
        return load_plan(session)


def change_plan(project: Project, base: Plan | None = None, **changes: Any) -> None:
    """`base` is the plan that the lead's form showed. Labels always stay."""
    with project.database.write() as session:
        current = _as_shown(session, load_plan(session))
        if base and base.settings() != current.settings():
            wanted = base.model_copy(update=changes)
            if wanted.settings() != current.settings():
                raise StalePlanError(current.with_edits(base, wanted))
        enact(session, _changed(session, changes))


def start(project: Project) -> None:
    with project.database.write() as session:
        plan = _with_teams(session, load_plan(session))
        if not any((plan.teams or {}).values()):
            raise UserError("Nobody is in the plan. Tick who labels which scheme, then start.")
        enact(session, plan.model_copy(update={"started_at": plan.started_at or now()}))


def join(project: Project, name: str) -> None:
    """Put a newcomer on every scheme that is being labelled, with a fair share of what is left."""
    with project.database.write() as session:
        plan, user_id = _with_teams(session, load_plan(session)), user_named(session, name).id
        teams = {
            scheme: tuple(dict.fromkeys((*team, user_id))) if team else team
            for scheme, team in (plan.teams or {}).items()
        }
        enact(session, plan.model_copy(update={"teams": teams}))


def enact(session: Session, plan: Plan) -> None:
    """Store the plan and, once it has started, deal again all that nobody has opened."""
    store_plan(session, plan)
    dealt = work_out(session, plan, afresh=True)
    if plan.started_at:
        carry_out(session, dealt)
    else:
        mark_sample(session, dealt.sample)


def follow_plan(project: Project) -> None:
    """Deal what has come in and take back what has gone. Nothing happens before the start."""
    with project.database.read() as session:
        plan = load_plan(session)
        if not plan.started_at or not work_out(session, plan).changes_anything:
            return
    with project.database.write() as session:
        follow(session)
