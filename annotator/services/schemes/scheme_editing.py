"""Changing schemes and guidelines from the browser, and settling what becomes of labels in use."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.authoring.guideline_edits import with_example
from annotator.authoring.scheme_edits import Draft
from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.scheme import Category, Scheme
from annotator.services.core.blindness import labelled_blind_papers
from annotator.services.core.named_models import named_models
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    add_version,
    latest_version,
    load_scheme,
    parsed_scheme,
    refuse_stranding,
    refuse_while_merging,
    scheme_row,
)
from annotator.services.schemes.merging import PendingMerge, advance, carry_on, finish_merge
from annotator.services.schemes.past_merges import merges_of
from annotator.services.schemes.scheme_files import checked_scheme, load_edited_files, write_file
from annotator.storage.id_lists import among
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import Version, VersionKind

LONGEST_FILE = 300_000  # characters


class StaleVersionError(UserError):
    """Another version came in while this one was being written."""


@dataclass(frozen=True)
class Use:
    """How often a label stands on units now."""

    label: Category
    labels: int
    decisions: int
    in_sets: int  # of both, those beside another label
    unseen: int  # papers that the counts leave out
    may_be_predicted: bool  # the scheme has named models


def get_version(
    project: Project, name: str, kind: VersionKind, number: int | None = None
) -> Version:
    """The latest unless another is asked for. A guideline that was never written is empty."""
    with project.database.read() as session:
        scheme_row(session, name)
        if number is None:
            empty = Version(scheme=name, kind=kind, number=0, text="")
            return latest_version(session, name, kind) or empty
        if version := session.get(Version, (name, kind, number)):
            return version
    raise NotFoundError(f"The {kind} has no version {number}.")


def draft_of(project: Project, name: str, number: int | None = None) -> Draft:
    """That version of the scheme, ready to edit."""
    version = get_version(project, name, "scheme", number)
    with project.database.read() as session:
        texts = session.scalars(select(Version.text).filter_by(scheme=name, kind="scheme"))
        ids = {each for text in texts for each in parsed_scheme(name, text).by_id}
    return Draft(parsed_scheme(name, version.text), version.text, ids)


def open_questions(
    project: Project, lead: User, name: str, text: str, split: Collection[str] = ()
) -> list[Use]:
    """The labels in use that this text takes out of the scheme, and those that it splits.

    A lead who is blind somewhere is asked about unused ones too, or the question would tell.
    So is any lead where named models may predict them.
    """
    new = _checked(project, name, _tidy(text))
    with project.database.read() as session:
        old = load_scheme(session, name)
        ids = (old.by_id.keys() - new.by_id.keys()) | set(split)
        return _uses(session, old, ids, labelled_blind_papers(session, lead.id, name))


def _uses(
    session: Session, scheme: Scheme, ids: Collection[str], unseen: Collection[int] = ()
) -> list[Use]:
    if not ids:
        return []
    given = select(CurrentLabel.label, func.count()).join(Assignment)
    given = given.where(Assignment.scheme == scheme.name, CurrentLabel.label.is_not(None))
    given = given.where(~among(Assignment.paper_id, unseen))
    decided = select(Decision.label, func.count()).filter_by(scheme=scheme.name, current=True)
    decided = decided.where(~among(Decision.paper_id, unseen))
    in_sets = Counter[str]()

    def by_label(query: Select[Any, int]) -> Counter[str]:
        counts = Counter[str]()
        for value, count in session.execute(query):
            parts = dict.fromkeys(scheme.ids_in(value), count)
            counts.update(parts)
            in_sets.update(parts if len(parts) > 1 else {})
        return counts

    labels = by_label(given.group_by(CurrentLabel.label))
    decisions = by_label(decided.group_by(Decision.label))
    models = bool(named_models(session, scheme.name))
    return [
        Use(label, labels[label.id], decisions[label.id], in_sets[label.id], len(unseen), models)
        for label in scheme.labels
        if label.id in ids and (unseen or models or label.id in labels or label.id in decisions)
    ]


def save_scheme(
    project: Project,
    lead: User,
    name: str,
    text: str,
    base: int,
    replacements: Mapping[str, str | None] | None = None,
) -> list[str]:
    """Store a new version of `base`, and give what the lead should know.

    `replacements` says by id what becomes of a label's uses: another label, or None to clear them
    and give their papers back. The guideline follows renamed and new labels.
    """
    text = _tidy(text)
    new = _checked(project, name, text)
    replacements = {old: heir for old, heir in (replacements or {}).items() if old != heir}
    if not set(replacements.values()) <= {None, *new.by_id}:
        raise UserError("Labels can only become a label of the new scheme. Nothing was changed.")
    finish_merge(project)
    load_edited_files(project)
    with project.database.read() as session:  # this check reads every label, so saves go on
        _is_unchanged(session, name, "scheme", text, base)
        refuse_stranding(session, new, replacements)
    with project.database.write() as session:
        if _is_unchanged(session, name, "scheme", text, base) and not replacements:
            return []
        refuse_while_merging(session)
        old = load_scheme(session, name)
        replacements = {
            label: heir for label, heir in replacements.items() if label in list(old.by_id)
        }
        emptied = {each.label.id for each in merges_of(session, old)} - old.by_id.keys()
        merge = PendingMerge(scheme=name, text=text, user_id=lead.id, replacements=replacements)
        merge = advance(session, merge)
    notes = carry_on(project, merge)
    notes += [
        f"{label.name} is in the scheme again, but no {new.unit} gets it back: merging or "
        "clearing a label cannot be undone."
        for label in new.labels
        if label.id in emptied
    ]
    if old.by_id.keys() != new.by_id.keys():
        notes.append("The labels have changed, so read the guideline through and bring it in line.")
    return notes


def save_guideline(project: Project, lead: User, name: str, text: str, base: int) -> list[str]:
    text = _tidy(text)
    load_edited_files(project)
    with project.database.write() as session:
        if _is_unchanged(session, name, "guideline", text, base):
            return []
        add_version(session, name, "guideline", text, lead.id)
    return write_file(project, name, "guideline", text)


def add_example(
    project: Project, lead: User, name: str, label: str, text: str, reason: str = ""
) -> int:
    """Quote `text` under each label in the guideline, and give the guideline's new version."""
    if not text.strip():
        raise UserError("An example needs some words.")
    load_edited_files(project)
    with project.database.write() as session:
        scheme, before = load_scheme(session, name), latest_version(session, name, "guideline")
        edited = before.text if before else ""
        for category in scheme.require(label).parts:
            edited = _tidy(with_example(edited, scheme, category, text, reason))
        add_version(session, name, "guideline", edited, lead.id)
        number = scheme_row(session, name).guideline_version
    write_file(project, name, "guideline", edited)
    return number


def _checked(project: Project, name: str, text: str) -> Scheme:
    with project.database.read() as session:
        return checked_scheme(project, session, name, text)


def _tidy(text: str) -> str:
    """Browsers send a text area's lines with Windows line ends."""
    if len(text) > LONGEST_FILE:
        raise UserError(f"The text is longer than {LONGEST_FILE:,} characters. Shorten it.")
    return text.replace("\r\n", "\n").replace("\x00", "").rstrip() + "\n"


def _is_unchanged(session: Session, name: str, kind: VersionKind, text: str, base: int) -> bool:
    latest = latest_version(session, scheme_row(session, name).name, kind)
    if latest and latest.number != base and latest.text != text:
        raise StaleVersionError(
            f"Version {latest.number} of the {kind} came in while you were editing, so yours was "
            "not saved."
        )
    return bool(latest and latest.text == text)
