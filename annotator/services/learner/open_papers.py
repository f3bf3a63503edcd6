"""The papers that people are labelling with suggestions, which the learner scores first."""

from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.services.core.schemes import scheme_row
from annotator.services.labelling.suggestions import may_see
from annotator.storage.clock import is_recent, time_since
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.learning import Lease, StoredSuggestions
from annotator.storage.tables.papers import PaperRow, UnitRow

_OPEN_FOR = timedelta(minutes=30)  # a paper counts as open this long after it was last touched
_MOST_A_PERSON = 20  # an import, or a run through one-sentence papers, touches thousands

ASSISTED = (Assignment.state == "open") & ~Assignment.blind


class OpenPaper(NamedTuple):
    user_id: int
    paper_id: int


def open_papers(session: Session, scheme: str) -> list[OpenPaper]:
    """Those that a person opened, labelled or got from the queue, the most recent first."""
    by_sentence = scheme_row(session, scheme).unit == "sentence"
    work = (
        select(Assignment.user_id, Assignment.paper_id)
        .join(PaperRow)
        .where(Assignment.scheme == scheme, ASSISTED, PaperRow.excluded.is_(None))
        .where((PaperRow.sentences if by_sentence else PaperRow.citations) > 0)
    )
    opened = work.add_columns(Assignment.active_at).where(
        is_recent(Assignment.active_at, _OPEN_FOR)
    )
    leased = work.add_columns(Lease.at).where(
        Lease.user_id == Assignment.user_id,
        Lease.scheme == scheme,
        is_recent(Lease.at, _OPEN_FOR),
        Lease.unit_id == UnitRow.id,
        UnitRow.paper_id == Assignment.paper_id,
    )
    rows = sorted(session.execute(opened.union(leased)), key=lambda row: time_since(row[2]))
    found, counts = [], Counter[int]()
    for each in dict.fromkeys(OpenPaper(user_id, paper_id) for user_id, paper_id, _ in rows):
        counts[each.user_id] += 1
        if counts[each.user_id] <= _MOST_A_PERSON:
            found.append(each)
    return found


def lack_suggestions(session: Session, scheme: str, papers: list[OpenPaper]) -> bool:
    """Whether one of these papers has none that its person may see."""
    stored = select(StoredSuggestions.paper_id, StoredSuggestions.saw).where(
        StoredSuggestions.scheme == scheme,
        StoredSuggestions.paper_id.in_({each.paper_id for each in papers}),
    )
    seen = defaultdict(list)
    for paper_id, saw in session.execute(stored):
        seen[paper_id].append(saw)
    return not all(any(may_see(user, saw) for saw in seen[paper]) for user, paper in papers)
