"""Keeping each paper's settled labels as arrays, under a stamp of what they were made from.

Gold is worked out a paper at a time, which is too slow for a page. The job runner keeps the arrays
fresh, and whoever reads them first makes again those whose stamp is old.
"""

import logging
import re
import time
from collections.abc import Collection, Mapping
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from annotator import __version__
from annotator.domain.gold import VOTING_ROUND, settle, votes
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Unit, id_number
from annotator.domain.scheme import Scheme
from annotator.domain.scope import Scope
from annotator.domain.section_kinds import KINDS, section_kinds
from annotator.domain.snapshot import LabelledPaper
from annotator.exploring.label_codes import bits_field, bits_of
from annotator.results.units import DISPUTED, UNLABELLED
from annotator.services.core.batched_writes import throttled_write
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, scheme_row, used_schemes
from annotator.services.core.scope import load_scope, portion_digests
from annotator.services.core.snapshot import labelled_paper, stamp
from annotator.services.review.case_counts import label_stamps
from annotator.storage.id_lists import among
from annotator.storage.queue_work import is_queue_work
from annotator.storage.tables.labels import Assignment, CurrentLabel
from annotator.storage.tables.papers import IN_CORPUS, PaperRow, UnitRow
from annotator.storage.tables.results import SettledLabels

# For each section in scope. `kinds` has a bit for each of `KINDS`.
SECTION = np.dtype([("kinds", "<i2"), ("units", "<i4"), ("words", "<i4")])
_VERSION = f"{__version__}/3"  # the number rises when the arrays' meaning changes
_WORD = re.compile(r"\w\S*")  # punctuation that stands alone is no word
_SECONDS_A_WRITE = 0.25
_caught_up: WeakKeyDictionary[object, dict[str, str]] = WeakKeyDictionary()

log = logging.getLogger(__name__)


def unit_record(scheme: Scheme) -> np.dtype[Any]:
    """For each unit in scope. `number` is that in its id, and `label` an index or a code.

    Of several labels that is the first, and bits say which they are.
    """
    fields = [("position", "<i4"), ("number", "<i4"), ("queued", "?"), ("label", "<i2")]
    return np.dtype(fields + bits_field(scheme))


def vote_record(scheme: Scheme) -> np.dtype[Any]:
    """For each vote on a disputed unit, since people who differ may agree within a grouping."""
    return np.dtype([("unit", "<i4"), ("label", "<i2"), *bits_field(scheme)])


class Packed(NamedTuple):
    units: bytes
    sections: bytes
    votes: bytes


def paper_stamps(session: Session, scheme: str) -> dict[int, str]:
    """For each paper of the corpus, a text that changes whenever its arrays may."""
    scope, version = load_scope(session, scheme), scheme_row(session, scheme).version
    labels, portions = label_stamps(session, scheme), portion_digests(session, scheme)
    common = f"{_VERSION} {version} {_checksum(scope.sections)}"
    corrections = {key: _checksum(each) for key, each in scope.corrections.items()}
    papers = select(PaperRow.id, PaperRow.key, PaperRow.revision).where(IN_CORPUS)
    return {
        paper: f"{common} {revision} {labels.get(paper)} {portions.get(paper)} "
        f"{corrections.get(key)}"
        for paper, key, revision in session.connection().execute(papers.order_by(PaperRow.id)).all()
    }


def stored_arrays(session: Session, scheme: str, stamps: Mapping[int, str]) -> dict[int, Packed]:
    """Only those that are current."""
    table = SettledLabels
    query = select(table.paper_id, table.stamp, table.units, table.sections, table.votes)
    rows = session.connection().execute(query.filter_by(scheme=scheme)).all()
    return {row[0]: Packed(*row[2:]) for row in rows if stamps.get(row[0]) == row[1]}


def keep_fresh(project: Project) -> None:
    """The job runner's task. It costs next to nothing while no label changes."""
    with project.database.read() as session:
        states = {name: stamp(session, name) for name in used_schemes(session)}
    done = _caught_up.setdefault(project.database, {})
    for name, state in states.items():
        if done.get(name) != state:
            try:
                refresh(project, name)
            except OperationalError:
                raise
            except Exception:  # one scheme's failure must not end the job runner
                log.exception("The labels of %s could not be counted.", name)
            done[name] = state


def refresh(
    project: Project, name: str, seconds: float | None = None, on_progress: OnProgress = no_progress
) -> tuple[int, int]:
    """Make old arrays again, for about `seconds` at most. Gives the papers left, and all papers."""
    deadline = float("inf") if seconds is None else time.monotonic() + seconds
    with project.database.read() as session:
        stamps = paper_stamps(session, name)
        stored = select(SettledLabels.paper_id, SettledLabels.stamp).filter_by(scheme=name)
        stale = sorted({paper for paper, _ in stamps.items() - set(session.execute(stored))})
    total = len(stale)
    while stale:
        rows: dict[int, Packed] = {}
        pause = time.monotonic() + _SECONDS_A_WRITE
        # A paper that changed since its stamp was read is only made once more next time.
        with project.database.read() as session:
            scheme, scope = load_scheme(session, name), load_scope(session, name)
            while stale and (not rows or time.monotonic() < pause):
                paper = stale.pop()
                rows[paper] = make_arrays(session, scheme, scope, paper)
        _store(project, name, rows, stamps)
        on_progress(total - len(stale), total)
        if time.monotonic() > deadline:
            break
    return len(stale), len(stamps)


def make_arrays(session: Session, scheme: Scheme, scope: Scope, paper_id: int) -> Packed:
    labelled = labelled_paper(session, scheme, session.get_one(PaperRow, paper_id))
    settlement, given = settle(labelled), votes(labelled)

    @cache
    def coded(value: str | int) -> tuple[Any, ...]:
        if isinstance(value, int):
            return value, *bits_of(scheme, None)
        return scheme.names.index(scheme.split(value)[0]), *bits_of(scheme, value)

    found: dict[str, str | int] = {unit: gold.label for unit, gold in settlement.gold.items()}
    found |= dict.fromkeys(settlement.disputed, DISPUTED)
    queued = _queue_work(session, scheme.name, paper_id) if given else set()
    queued -= {each.unit for each in labelled.decisions if each.basis == "imported"}
    positions = {unit.id: at for at, unit in enumerate(labelled.paper.units(scheme.unit))}
    units = labelled.units(scheme.unit)
    records = [
        (positions[key], id_number(key), key in queued, *coded(found.get(key, UNLABELLED)))
        for key in (unit.id for unit in units)
    ]
    disputes = [
        (index, *coded(vote.label))
        for index, unit in enumerate(units)
        if found.get(unit.id) == DISPUTED
        for vote in given[unit.id]
    ]
    return Packed(
        np.array(records, unit_record(scheme)).tobytes(),
        np.array(_sections(labelled, scheme, scope), SECTION).tobytes(),
        np.array(disputes, vote_record(scheme)).tobytes(),
    )


def kind_name(bits: int) -> str:
    """A section of several kinds counts as the first, but for "results and discussion"."""
    kinds = [kind for bit, kind in enumerate(KINDS) if bits >> bit & 1] or ["other"]
    return " and ".join(kinds[:2]) if kinds[:2] == ["results", "discussion"] else kinds[0]


def _sections(labelled: LabelledPaper, scheme: Scheme, scope: Scope) -> list[tuple[int, int, int]]:
    """Sentences have their own words, and citations those of the sections searched for them."""
    paper, units = labelled.paper, _by_section(labelled.units(scheme.unit))
    text = units
    if scheme.unit == "citation" and units:
        taken = scope.sections_of(paper) | units.keys()
        text = _by_section([each for each in paper.sentences if each.section in taken])
    kinds = section_kinds(paper) if units else []
    return [
        (
            sum(1 << KINDS.index(kind) for kind in kinds[index]),
            len(units.get(index, ())),
            sum(len(_WORD.findall(each.text)) for each in sentences),
        )
        for index, sentences in text.items()
    ]


def _by_section(units: Collection[Unit]) -> dict[int, list[Unit]]:
    return {index: list(inside) for index, inside in groupby(units, lambda unit: unit.section)}


def _queue_work(session: Session, scheme: str, paper_id: int) -> set[str]:
    """The units that were labelled in the queue, and nowhere else."""
    rows = session.connection().execute(_VOTES, {"scheme": scheme, "paper": paper_id}).all()
    return {key for key, queued in rows if queued} - {key for key, queued in rows if not queued}


_VOTES = (
    select(UnitRow.key, is_queue_work(CurrentLabel.unit_id))
    .join_from(Assignment, CurrentLabel)
    .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
    .where(Assignment.paper_id == bindparam("paper"), Assignment.scheme == bindparam("scheme"))
    .where(Assignment.round == VOTING_ROUND, CurrentLabel.label.is_not(None))
)


def _store(
    project: Project, scheme: str, arrays: Mapping[int, Packed], stamps: Mapping[int, str]
) -> None:
    rows = [
        {"scheme": scheme, "paper_id": paper, "stamp": stamps[paper], **packed._asdict()}
        for paper, packed in arrays.items()
    ]
    with throttled_write(project) as session:
        old = delete(SettledLabels).where(among(SettledLabels.paper_id, arrays))
        session.connection().execute(old.filter_by(scheme=scheme))
        session.connection().execute(insert(SettledLabels), rows)


def _checksum(value: object) -> int:
    return crc32(repr(value).encode())
