"""Making a release: everything in it is read as of one moment."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator import __version__
from annotator.domain.errors import UserError
from annotator.domain.language import UNNAMED
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.scope import usual_spellings
from annotator.exporters.archive import pack
from annotator.exporters.registry import FORMATS, write_table
from annotator.exporters.release.card import describe, summary
from annotator.exporters.release.facts import ReleaseFacts
from annotator.exporters.release.hugging_face import language_codes
from annotator.exporters.splits import SPLITS, assign_splits, parse_shares
from annotator.services.core import jobs
from annotator.services.core.paper_metadata import metadata_table
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.exports.earlier_release import earlier_share, last_manifest
from annotator.services.exports.exports import Export, prepare
from annotator.services.exports.release_request import ReleaseRequest, remember_request
from annotator.services.exports.release_scheme import SchemeRelease
from annotator.services.exports.releases import check_new_name, store_release
from annotator.services.study.stored_plan import load_plan
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.releases import Release
from annotator.system.scratch import scratch_folder


def make_release(
    project: Project, request: ReleaseRequest, on_progress: OnProgress = no_progress
) -> Release:
    before = last_manifest(project)
    with scratch_folder() as scratch:
        folder = scratch / "release"
        with project.database.read() as session:
            request = replace(request, name=check_new_name(session, request.name))
            facts = _write(project, session, request, before, folder, on_progress)
        release = Release(
            name=facts.name,
            summary=list(map(summary, facts.schemes)),
            papers=sorted({key for each in facts.schemes for key in each.papers}),
            people=facts.people,
            card=describe(facts, folder),
        )
        with (scratch / "release.zip").open("w+b") as file:
            pack(folder, file)
            file.seek(0)
            store_release(project, release, file)
    remember_request(project, request)
    return release


def run_release_job(project: Project, job: Job) -> dict[str, Any]:
    request = TypeAdapter(ReleaseRequest).validate_python(job.arguments)
    return {"name": make_release(project, request, jobs.progress_of(project, job)).name}


def _exports(
    project: Project, session: Session, request: ReleaseRequest, on_progress: OnProgress
) -> list[Export]:
    """An export for each scheme. All share one split, so a paper is in the same part of each."""
    gold = replace(request.gold, what="gold", include=())
    names = dict.fromkeys(request.schemes or [each.name for each in load_schemes(session)])
    exports = [prepare(project, session, replace(gold, scheme=name), on_progress) for name in names]
    # Without weights, a reader could not tell the sample from what else was labelled.
    exports = [replace(x, request=replace(x.request, weights=bool(x.sample))) for x in exports]
    empty = [each.scheme.name for each in exports if not each.chosen.labelled]
    if len(empty) == len(exports) or (empty and request.schemes):
        narrowed = any(each.chosen.coverage for each in exports if not each.chosen.labelled)
        scope = "the scope of " * narrowed
        raise UserError(
            f"These papers have no labels in {scope}{' or '.join(empty)}, so nothing was released."
        )
    exports = [each for each in exports if each.chosen.labelled]
    if gold.grouping and not any(gold.grouping in each.scheme.groupings for each in exports):
        exports[0].scheme.grouping(gold.grouping)  # refuses it, and offers the nearest
    if not gold.split:
        return exports
    families = {row.family for each in exports for row in each.chosen.labelled}
    splits = assign_splits(families, parse_shares(gold.split), gold.seed)
    return [replace(each, chosen=replace(each.chosen, splits=splits)) for each in exports]


def _write(
    project: Project,
    session: Session,
    request: ReleaseRequest,
    before: dict[str, Any],
    folder: Path,
    on_progress: OnProgress,
) -> ReleaseFacts:
    stated = language_codes(request.language)
    exports = _exports(project, session, request, on_progress)
    chosen, gold = exports[0].chosen, request.gold
    by_key = {row.key: row for row in chosen.labelled + chosen.untouched}
    excluded = select(PaperRow.key, PaperRow.excluded).where(
        ARRIVED, PaperRow.excluded.is_not(None)
    )
    writers = [SchemeRelease(export, folder) for export in exports]
    schemes = [each.write() for each in writers]
    if not any(each.gold.rows for each in schemes):
        raise UserError("By this rule there is no final label, so nothing was released.")
    sections = {key: x for each in writers for key, x in each.excluded_sections.items()}
    papers = [by_key[key] for key in sorted(sections)]
    table = metadata_table(session, papers, gold.with_text, chosen.withheld)
    write_table(table, FORMATS["csv"], folder / "papers.csv")
    found = Counter({key: x for each in writers for key, x in each.languages.items()}.values())
    splits = Counter(chosen.splits.get(row.family) for row in papers)
    return ReleaseFacts(
        name=request.name,
        day=now().date().isoformat(),
        product_version=__version__,
        description=request.description.strip(),
        licence=request.licence.strip(),
        languages=stated or [code for code, _ in found.most_common() if code != UNNAMED],
        paper_languages=Counter() if stated else found,
        with_text=gold.with_text,
        plan_seed=load_plan(session).seed,
        schemes=schemes,
        earlier={x.scheme.name: earlier_share(session, before, x.scheme) for x in schemes},
        splits={name: splits[name] for name in SPLITS if splits[name]},
        split_seed=gold.seed,
        filtered=chosen.filtered,
        excluded_papers={key: reason or "" for key, reason in sorted(session.execute(excluded))},
        excluded_sections=Counter(reason for each in sections.values() for reason in each),
        withheld_columns=chosen.withheld,
        paper_licences=Counter(
            usual_spellings(str(row["licence"]) for row in table.rows if "licence" in row)
        ),
    )
