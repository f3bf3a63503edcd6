"""Keeping the derived tables in step with papers, labels and models. A save writes nothing here.

Each paper's outline records the state that it was made from. The job runner compares those with
the present, and makes again what differs, one short transaction a paper.
"""

import hashlib
import logging
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any

from sqlalchemy import Select, delete, func, insert, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from annotator import __version__
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Paper
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.exploring.meanings import usable
from annotator.exploring.mentions import Mention, find_mentions
from annotator.exploring.verdicts import Verdict, Verdicts
from annotator.exploring.words import concordance, words_of
from annotator.exploring.works import itself
from annotator.services.core.batched_writes import throttled_write
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes, scheme_row, schemes_aside
from annotator.services.core.scope import portion_digests
from annotator.services.core.snapshot import labelled_paper, stamp
from annotator.services.exploring import packing
from annotator.services.exploring.paper_labels import shared_verdicts
from annotator.services.exploring.work_matching import match_all, works_are_behind
from annotator.storage.papers import load_paper
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.base import Base
from annotator.storage.tables.exploring import (
    BibliographyEntry,
    Concordance,
    Layer,
    Outline,
    StoredMentions,
)
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.learning import StoredSuggestions
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.schemes import SchemeRow

Rows = dict[type[Base], list[dict[str, Any]]]
Stamps = tuple[str, str]  # of a paper and its labels, and of its suggestions
Stale = list[tuple[int, Stamps]]

_SETTING = "exploring"
# Another version may read the same text differently. The number rises when `packing` changes.
_VERSION = f"{__version__}/2 "
_IS_OUTLINED = (  # as its text now stands, and by this version
    select(Outline.paper_id)
    .where(Outline.paper_id == PaperRow.id, Outline.revision == PaperRow.revision)
    .where(Outline.labels_stamp.startswith(_VERSION))
    .exists()
)
_BATCH = 50  # papers between two looks at what is most urgent
_REST, _LONGEST_REST = 3, 5.0  # seconds for each second of work, and at most

log = logging.getLogger(__name__)


def keep_fresh(project: Project) -> None:
    """Refresh a batch of papers. If only guesses are left, pause, so that labelling comes first."""
    started = time.monotonic()
    if refresh(project, _BATCH):
        time.sleep(min((time.monotonic() - started) * _REST, _LONGEST_REST))


def refresh(
    project: Project, most: int | None = None, on_progress: OnProgress = no_progress
) -> bool:
    """Bring up to `most` papers up to date, and say whether only new guesses are left."""
    with project.database.read() as session:
        state = {"labels": _labels_state(session), "model": _model_state(session)}
        if state == get_setting(session, _SETTING) and not works_are_behind(session):
            return True
        urgent, others = _stale_papers(session)
    stale = urgent + others
    for done, (paper_id, stamps) in enumerate(stale[:most]):
        on_progress(done, len(stale))
        _try_paper(project, paper_id, stamps)
    if most is not None and len(urgent) > most:
        return False
    if most is not None and len(stale) > most:
        del state["model"]
    match_all(project)
    with project.database.write() as session:
        put_setting(session, _SETTING, state)
    return True


def refresh_works(project: Project, on_progress: OnProgress = no_progress) -> list[str]:
    """Bring the works up to date, whatever labels have changed. Gives `match_all`'s warnings."""
    with project.database.read() as session:
        changed = set(session.scalars(select(PaperRow.id).where(ARRIVED, ~_IS_OUTLINED)))
        urgent = _stale_papers(session)[0] if changed else []
    stale = [each for each in urgent if each[0] in changed]
    for done, (paper_id, stamps) in enumerate(stale):
        on_progress(done, len(stale))
        _try_paper(project, paper_id, stamps)
    return match_all(project)


def _try_paper(project: Project, paper_id: int, stamps: Stamps) -> None:
    try:
        _refresh_paper(project, paper_id, stamps)
    except OperationalError:
        raise
    except Exception:  # one paper's failure must not end the job runner
        log.exception("The paper in row %s could not be made ready to explore.", paper_id)


def is_behind(session: Session) -> bool:
    """Whether papers or labels have changed since the derived tables last caught up."""
    labels = get_setting(session, _SETTING).get("labels")
    return labels != _labels_state(session) or works_are_behind(session)


def _labels_state(session: Session) -> str:
    names = session.scalars(select(SchemeRow.name).order_by(SchemeRow.name)).all()
    papers = session.execute(select(func.count(), func.sum(PaperRow.revision)).where(ARRIVED)).one()
    return f"{_VERSION}{[stamp(session, name) for name in names]} {tuple(papers)}"


def _model_state(session: Session) -> str:
    stored = select(func.count(), func.sum(StoredSuggestions.training_id))
    return str(tuple(session.execute(stored).one()))


def _stale_papers(session: Session) -> tuple[Stale, Stale]:
    """Changed and then new papers; and those that have only new guesses, the stalest first."""
    schemes = session.execute(select(SchemeRow.name, SchemeRow.version).order_by(SchemeRow.name))
    versions = schemes.all()
    portions = [portion_digests(session, name) for name, _ in versions]
    common = [*versions, *sorted(schemes_aside(session))]  # zones come from a scheme in use
    papers = _by_paper(
        session, select(PaperRow.id, PaperRow.revision, PaperRow.purpose).where(ARRIVED)
    )
    work = _by_paper(
        session,
        select(Assignment.paper_id, Assignment.id, Assignment.labelled, Assignment.changes).where(
            Assignment.labelled > 0
        ),
    )
    decisions = _by_paper(
        session,
        select(Decision.paper_id, func.count(), func.max(Decision.id))
        .where(Decision.current)
        .group_by(Decision.paper_id),
    )
    trainings = select(StoredSuggestions.paper_id, func.sum(StoredSuggestions.training_id))
    guesses = dict(session.execute(trainings.group_by(StoredSuggestions.paper_id)).all())
    made_from = select(Outline.paper_id, Outline.labels_stamp, Outline.model_stamp)
    stored = {paper: (labels, model) for paper, labels, model in session.execute(made_from)}
    changed, new, guessed = [], [], []
    for paper, row in sorted(papers.items()):
        taken = [each.get(paper) for each in portions]
        labels = _VERSION + _digest(common, row, work[paper], decisions[paper], taken)
        stamps = (labels, f"{guesses.get(paper, 0):012}")
        if paper not in stored:
            new.append((paper, stamps))
        elif stored[paper][0] != labels:
            changed.append((paper, stamps))
        elif stored[paper] != stamps:
            guessed.append((paper, stamps))
    return changed + new, sorted(guessed, key=lambda each: stored[each[0]][1])


def _by_paper(session: Session, query: Select[*tuple[Any, ...]]) -> dict[int, list[str]]:
    found = defaultdict(list)
    for paper, *values in session.execute(query):
        found[paper].append(str(values))
    return defaultdict(list, {paper: sorted(values) for paper, values in found.items()})


def _digest(*values: object) -> str:
    return hashlib.blake2b(repr(values).encode(), digest_size=8).hexdigest()


def _refresh_paper(project: Project, paper_id: int, stamps: Stamps) -> None:
    stamped = {"labels_stamp": stamps[0], "model_stamp": stamps[1]}
    with project.database.read() as session:
        row = session.get_one(PaperRow, paper_id)
        rows = _label_rows(session, row)
        if session.scalar(select(PaperRow.id).filter_by(id=row.id).where(~_IS_OUTLINED)):
            rows |= _text_rows(row, load_paper(session, row.id), stamped)
    with throttled_write(project) as session:
        for table, values in rows.items():
            session.execute(delete(table).filter_by(paper_id=paper_id))
            if values:
                placed = [each | {"paper_id": paper_id} for each in values]
                session.connection().execute(insert(table), placed)
        session.execute(update(Outline).filter_by(paper_id=paper_id).values(stamped))


def _text_rows(row: PaperRow, paper: Paper, stamped: Mapping[str, str]) -> Rows:
    entries = (itself(paper), *paper.references)
    own_works = (packing.address(row.id, number) for number in range(len(entries)))
    outline = {
        "revision": row.revision,
        "sections": list(_sections(paper)),
        "citations": packing.pack_citations(paper),
        "works": packing.pack(own_works, packing.ADDRESS),
        "matched": False,
    }
    blocks = concordance(unit.text for unit in paper.sentences)
    return {
        Outline: [{**outline, **stamped}],
        Concordance: [{"initial": initial, "block": block} for initial, block in blocks.items()],
        BibliographyEntry: [
            {
                "number": number,
                "words": " " + " ".join(words_of(f"{each.text} {each.doi}")),
                "reference": packing.REFERENCE.dump_json(each, exclude_defaults=True).decode(),
            }
            for number, each in enumerate(entries)
        ],
    }


def _sections(paper: Paper) -> Iterator[tuple[str, int]]:
    """Each section's heading words, with those of the headings above it, and its size."""
    sizes = {index: len([*units]) for index, units in groupby(paper.sentences, lambda u: u.section)}
    above: list[tuple[int, str]] = []
    for index, section in enumerate(paper.sections):
        above = [each for each in above if each[0] < section.level]
        headings = [title for _, title in above] + [section.title]
        if section.kind == "abstract":
            headings.append("abstract")
        else:
            above.append((section.level, section.title))
        if index in sizes:
            yield " " + " ".join(words_of(" ".join(headings))), sizes[index]


def _label_rows(session: Session, row: PaperRow) -> Rows:
    schemes, paper = load_schemes(session), load_paper(session, row.id)
    labelled = {each.name: labelled_paper(session, each, row) for each in schemes}
    shared = {
        each.name: shared_verdicts(session, each, row, labelled[each.name]) for each in schemes
    }
    zones = next((shared[each.name] for each in usable(schemes, "sentence")), None)
    mentions = {
        each.name: find_mentions(paper, shared[each.name], zones)
        for each in usable(schemes, "citation")
    }
    layers = []
    for scheme in schemes:
        people = _assignments_verdicts(session, row, scheme, labelled[scheme.name])
        for assignment, verdicts in {packing.GOLD_AND_MODEL: shared[scheme.name], **people}.items():
            stances = scheme.name in mentions and assignment == packing.GOLD_AND_MODEL
            layers.append(
                {
                    "scheme": scheme.name,
                    "assignment_id": assignment,
                    "version": scheme_row(session, scheme.name).version,
                    "labels": _label_codes(paper, verdicts),
                    "stances": _stance_codes(paper, mentions[scheme.name]) if stances else b"",
                }
            )
    return {
        Layer: layers,
        StoredMentions: [
            {"scheme": name, "json": packing.MENTIONS.dump_json(each).decode()}
            for name, each in mentions.items()
        ],
    }


def _assignments_verdicts(
    session: Session, row: PaperRow, scheme: Scheme, labelled: LabelledPaper
) -> dict[int, Verdicts]:
    given: dict[tuple[str, int], dict[str, Verdict]] = defaultdict(dict)
    for label in labelled.labels:
        given[label.annotator, label.round][label.unit] = Verdict(label.label, "own")
    assignments = session.scalars(select(Assignment).filter_by(paper_id=row.id, scheme=scheme.name))
    return {
        each.id: Verdicts(scheme, given[each.user.name, each.round])
        for each in assignments
        if (each.user.name, each.round) in given
    }


def _label_codes(paper: Paper, verdicts: Verdicts) -> bytes:
    units = paper.units(verdicts.scheme.unit)
    return packing.pack_labels(verdicts.scheme, (verdicts.by_unit.get(x.id) for x in units))


def _stance_codes(paper: Paper, mentions: Collection[Mention]) -> bytes:
    codes = {each.citation: packing.stance_code(each) for each in mentions}
    return packing.pack((codes.get(unit.id, 0) for unit in paper.citations), packing.CODE)
