"""Adding up a plan's work: as a deal would make it, or as it stands once the plan has started."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.services.core.schemes import schemes_aside
from annotator.services.study.dealing import Deal
from annotator.services.study.position import COUNTS, FIRST_ROUNDS, IS_DEALT, IS_HELD, LEFT
from annotator.services.study.stored_plan import MOVABLE
from annotator.storage.scope import UNITS_WANTED, asks_for_units
from annotator.storage.tables.labels import Assignment, Sighting
from annotator.storage.tables.papers import PaperRow


@dataclass(frozen=True)
class Share:
    """What the plan gives one person, besides practice."""

    papers: int
    blind: int
    units: int
    left: int


@dataclass(frozen=True)
class Totals:
    shares: dict[int, Share]  # by user id
    checks: int  # papers
    # By paper of the sample and scheme, those who are or can be blind. Whoever has begun counts,
    # though they may have seen others' labels since, as in a discussion.
    blind: Counter[tuple[int, str]]


def dealt_totals(dealt: Deal) -> Totals:
    papers, seen = dealt.position.papers, dealt.position.seen
    works = [
        work
        for work in dealt.wanted.values()
        if work.counts and work.paper in papers and work.scheme not in papers[work.paper].outside
        if work.scheme not in dealt.position.aside
    ]
    by_person = defaultdict(list)
    for work in works:
        if papers[work.paper].part != "practice":
            by_person[work.person].append(work)
    shares = {
        person: Share(
            papers=len({work.paper for work in own}),
            blind=len({work.paper for work in own if work.blind}),
            units=sum(papers[work.paper].sizes.get(work.scheme, 0) for work in own),
            left=sum(work.left for work in own),
        )
        for person, own in by_person.items()
    }
    blind = Counter(
        (work.paper, work.scheme)
        for work in works
        if work.blind and papers[work.paper].part == "sample"
        if not work.movable or (work.person, papers[work.paper].family) not in seen
    )
    return Totals(shares, len({work.paper for work in works if work.check}), blind)


def standing_totals(session: Session) -> Totals:
    """The database adds these up, since reading each assignment is too slow for a page."""
    works = FIRST_ROUNDS.where(
        IS_DEALT, IS_HELD, COUNTS, asks_for_units(PaperRow.id, Assignment.scheme)
    ).where(Assignment.scheme.not_in(schemes_aside(session)))
    papers = func.count(Assignment.paper_id.distinct())
    shares = (
        works.add_columns(Assignment.user_id, papers, papers.filter(Assignment.blind))
        .add_columns(func.sum(UNITS_WANTED), func.sum(LEFT))
        .where(PaperRow.purpose != "practice")
        .group_by(Assignment.user_id)
    )
    kin = PaperRow.__table__.alias()
    seen = select(Sighting.user_id).join(kin, kin.c.id == Sighting.paper_id)
    seen = seen.where(Sighting.user_id == Assignment.user_id, kin.c.family == PaperRow.family)
    blind = (
        works.add_columns(Assignment.paper_id, Assignment.scheme, func.count())
        .where(PaperRow.in_sample, Assignment.blind, ~MOVABLE | ~seen.exists())
        .group_by(Assignment.paper_id, Assignment.scheme)
    )
    return Totals(
        {person: Share(*sums) for person, *sums in session.execute(shares)},
        session.scalars(works.add_columns(papers).where(Assignment.origin == "check")).one(),
        Counter({(paper, scheme): count for paper, scheme, count in session.execute(blind).all()}),
    )
