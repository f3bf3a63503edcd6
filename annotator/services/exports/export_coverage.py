"""Counting what a scheme's scope and sample take, and what they hide from an export."""

from collections import Counter
from collections.abc import Collection, Container

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.scope import PERIOD, Correction
from annotator.domain.unit_sample import UnitSample
from annotator.exporters.coverage import Coverage, Drawn, Stratum
from annotator.services.core.scope import is_narrowed, load_sample, load_scope, paper_sizes
from annotator.services.study.scope_sizes import hidden_by_paper
from annotator.storage.tables.papers import IN_CORPUS, PaperRow


def coverage_of(
    session: Session, scheme: str, papers: Collection[int], published: Container[str]
) -> Coverage | None:
    """None where the scheme takes everything. `published` are the columns that may be stated."""
    if not is_narrowed(session, scheme):
        return None
    scope, sample = load_scope(session, scheme), load_sample(session, scheme)
    inside, wanted = paper_sizes(session, scheme, wanted=False), paper_sizes(session, scheme)
    corpus = dict(session.execute(select(PaperRow.id, PaperRow.key).where(IN_CORPUS)).all())
    taken = sum(bool(inside[paper]) for paper in corpus)
    hidden = {} if scope.takes_all else hidden_by_paper(session, scheme)
    corrected = {key for key, each in scope.corrections.items() if each != Correction()}
    return Coverage(
        scope,
        units=sum(inside[paper] for paper in corpus),
        papers=taken,
        papers_without=len(corpus) - taken,
        corrected=len(corrected.intersection(corpus.values())),
        hidden_labels=sum(hidden.get(paper, 0) for paper in papers),
        sample=_drawn(session, sample, inside, wanted, published) if sample else None,
    )


def _drawn(
    session: Session,
    sample: UnitSample,
    inside: dict[int, int],
    wanted: dict[int, int],
    published: Container[str],
) -> Drawn:
    units, drawn, of_paper = Counter[str](), Counter[str](), {}
    papers = select(PaperRow.id, PaperRow.key, PaperRow.year, PaperRow.facts).where(IN_CORPUS)
    for paper, key, year, facts in session.execute(papers.order_by(PaperRow.key)):
        if inside[paper]:
            value = of_paper[key] = sample.stratum(year, facts)
            units[value] += inside[paper]
            drawn[value] += wanted[paper]
    by = sample.by
    if is_public := by in ("", "year") or by.startswith(PERIOD) or by in published:
        names = {value: value or ("(no value)" if by else "all") for value in sorted(units)}
    else:
        names = {value: f"stratum {number}" for number, value in enumerate(units, 1)}
    strata = {value: Stratum(name, units[value], drawn[value]) for value, name in names.items()}
    return Drawn(sample.seed, by if is_public else None, strata, of_paper)
