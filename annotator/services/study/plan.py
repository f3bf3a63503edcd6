"""Setting and starting the plan, and keeping the work in line with it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.plan import Plan
from annotator.services.core.joined_schemes import joined_groups
from annotator.services.core.people import user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.study.dealing import carry_out, follow, work_out, write_and_deal
from annotator.services.study.dealing_rules import Part, Stock
from annotator.services.study.position import (
    Position,
    read_position,
    read_stock,
    with_present_teams,
)
from annotator.services.study.reliability_sample import mark_sample, sample_pools, sampled_families
from annotator.services.study.shares import Share, Totals, dealt_totals, standing_totals
from annotator.services.study.stored_plan import load_plan, schemes_in_play, seeded, store_plan
from annotator.storage.tables.base import now
from annotator.storage.tables.papers import IN_CORPUS, PaperRow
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
class Outlook:
    """A plan with what follows from it for the papers and people of today."""

    plan: Plan
    base: Plan  # the stored plan, as a form shows it
    people: list[User]
    parts: Counter[Part]  # papers
    sample: list[Row[str, str, str]]  # each paper's key, title and family
    sample_wanted: int
    sighted: int  # papers of the sample that lack two blind people, in a team that has them
    checks: int
    practising: set[str]  # the schemes in which a practice paper is ready
    shares: dict[int, Share]  # by user id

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
    """Until the lead chooses, the annotators label what is in play. Leads join fewer than two."""
    if plan.teams is not None:
        return plan
    people = able_people(session)
    annotators = [person for person in people if not person.is_lead]
    team = tuple(person.id for person in (annotators if len(annotators) > 1 else people))
    return plan.model_copy(update={"teams": dict.fromkeys(schemes_in_play(session, plan), team)})


def _as_shown(session: Session, plan: Plan) -> Plan:
    """With the ticks that the form has for it: of every scheme, and of nobody who was removed."""
    teams, able = _with_teams(session, plan).teams or {}, {x.id for x in able_people(session)}
    shown = {x.name: tuple(able.intersection(teams.get(x.name, ()))) for x in load_schemes(session)}
    return plan.model_copy(update={"teams": shown}).with_shared_teams(joined_groups(session))


def _changed(session: Session, changes: Mapping[str, Any]) -> Plan:
    before = load_plan(session)
    plan = seeded(session, Plan.model_validate(before.model_dump() | dict(changes)))
    if before.started_at and before.seed not in (None, plan.seed):
        raise UserError("The seed cannot change once the plan has started.")
    return plan


def outlook(project: Project, **changes: Any) -> Outlook:
    """Of the stored plan, or of what it would be with these changes. It writes nothing."""
    with project.database.read() as session:
        plan = with_present_teams(session, _with_teams(session, _changed(session, changes)))
        people, base = able_people(session), _as_shown(session, load_plan(session))
        corpus = select(PaperRow.key, PaperRow.title, PaperRow.family).where(IN_CORPUS)
        papers = session.execute(corpus.order_by(PaperRow.id)).all()
        pool = max(sample_pools(session, plan), key=len, default=[])
        if plan.started_at and not changes:  # the assignments follow it, so it needs no dealing
            sample = sampled_families(session, plan)
            stock = read_stock(session, plan, load_schemes(session), sample).values()
            totals = standing_totals(session)
        else:
            position = read_position(session, plan, afresh=True)
            sample, stock = position.sample, position.papers.values()
            totals = dealt_totals(work_out(position)) if plan.started_at else _foreseen(position)
    dealt = {paper.family for paper in stock}
    return Outlook(
        plan,
        base,
        people,
        parts=Counter(paper.part for paper in stock),
        sample=[paper for paper in papers if paper.family in sample and paper.family in dealt],
        sample_wanted=plan.sample_size(len(pool)),
        sighted=_sighted(plan, stock, totals),
        checks=totals.checks,
        practising={name for each in stock if each.part == "practice" for name in each.sizes},
        shares={x.id: totals.shares[x.id] for x in people if x.id in totals.shares},
    )


@lru_cache(maxsize=1)
def _foreseen(position: Position) -> Totals:
    """`left` may be out of date, but nothing shows it before the start."""
    return dealt_totals(work_out(position))


def _sighted(plan: Plan, papers: Iterable[Stock], totals: Totals) -> int:
    teams = plan.teams or {}
    return sum(
        any(
            size and totals.blind[paper.id, name] < 2 <= len(teams[name])
            for name, size in paper.sizes.items()
        )
        for paper in papers
        if paper.part == "sample"
    )


def get_plan(project: Project) -> Plan:
    with project.database.read() as session:
        return load_plan(session)


def change_plan(project: Project, base: Plan | None = None, **changes: Any) -> None:
    """`base` is the plan that the lead's form showed. Labels always stay."""

    def change(session: Session) -> None:
        current = _as_shown(session, load_plan(session))
        if base and base.settings() != current.settings():
            wanted = base.model_copy(update=changes).with_shared_teams(joined_groups(session))
            if wanted.settings() != current.settings():
                raise StalePlanError(current.with_edits(base, wanted))
        enact(session, _changed(session, changes))

    write_and_deal(project, change)


def start(project: Project) -> None:
    at = now()

    def change(session: Session) -> None:
        plan = _with_teams(session, load_plan(session))
        if not any((plan.teams or {}).values()):
            raise UserError("Nobody is in the plan. Tick who labels which scheme, then start.")
        enact(session, plan.model_copy(update={"started_at": plan.started_at or at}))

    write_and_deal(project, change)


def join(project: Project, name: str) -> None:
    """Put a newcomer on every scheme that is being labelled, with a fair share of what is left."""

    def change(session: Session) -> None:
        plan, user_id = _with_teams(session, load_plan(session)), user_named(session, name).id
        teams = {
            scheme: tuple(dict.fromkeys((*team, user_id))) if team else team
            for scheme, team in (plan.teams or {}).items()
        }
        enact(session, plan.model_copy(update={"teams": teams}))

    write_and_deal(project, change)


def enact(session: Session, plan: Plan) -> None:
    """Store the plan and, once it has started, deal again all that nobody has opened."""
    store_plan(session, plan := plan.with_shared_teams(joined_groups(session)))
    if plan.started_at:
        carry_out(session, read_position(session, plan, afresh=True))
    else:
        mark_sample(session, sampled_families(session, plan, afresh=True))


def redeal(project: Project) -> None:
    """After a change of scope: draw the reliability sample within it, and deal the papers again."""

    def change(session: Session) -> None:
        sampled = select(PaperRow.id).where(PaperRow.in_sample).limit(1)
        if (plan := load_plan(session)).started_at or session.scalar(sampled):
            enact(session, plan)

    write_and_deal(project, change)


def follow_plan(project: Project) -> None:
    """Deal what has come in and take back what has gone. Nothing happens before the start."""
    with project.database.read() as session:
        if not (plan := load_plan(session)).started_at:
            return
        position = read_position(session, plan)
    if work_out(position).wanted != position.held:
        write_and_deal(project, follow)
