"""Replacing a person's name, and saying where the old one still stands.

Everything that Annotator writes takes names from the one row of each person. What people typed,
and files that were made earlier, are never rewritten: a name may also be an ordinary word.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute, Session

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.admin.backups import backup_state
from annotator.services.core import jobs
from annotator.services.core.people import set_name, tidy_name, user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.exports.releases import releases_naming
from annotator.services.papers.originals import original_bytes
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment, Decision, Event
from annotator.storage.tables.learning import StoredModel
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.named_models import NamedModel
from annotator.storage.tables.papers import OriginalFile
from annotator.storage.tables.people import User
from annotator.storage.tables.questions import UnitQuestion
from annotator.storage.tables.schemes import Version

_TYPED: dict[str, list[InstrumentedAttribute[Any]]] = {
    "note": [Event.note, Mend.note],
    "question": [UnitQuestion.text],
    "answer": [UnitQuestion.answer, Mend.answer],
    "adjudicator's reason": [Decision.reason],
    "scheme or guideline version": [Version.text],
    "model's name": [NamedModel.name],
    "suggestion's source": [Event.shown_by],
}


@dataclass(frozen=True)
class Traces:
    """Where the old name still stands, or may."""

    releases: list[str]
    backups: list[str]
    exports: list[str]
    texts: list[str]

    def by_place(self) -> dict[str, list[str]]:
        places = {
            "Releases, which can be withdrawn": self.releases,
            "Backups made since the person was added": self.backups,
            "Exports made since then, which may hold it": self.exports,
            "Text that people wrote or brought in": self.texts,
        }
        return {place: found for place, found in places.items() if found}


def replace_name(project: Project, name: str, pseudonym: str) -> Traces:
    """The person logs in with the pseudonym from now on. The old name is not kept."""
    with project.database.write() as session:
        user = user_named(session, name)
        name = user.name
        set_name(session, user, pseudonym)
        if user.name == name:
            raise UserError(f"That is already the name of {name}. Give another.")
        jobs.forget_finished(session)  # reports and downloads hold names
        _rename_in_mistakes(session, name, user.name)
        uploads = _rename_in_uploads(session, name, user.name)
        mark_changed(session)
    with project.database.read() as session:
        texts = _texts_naming(session, user, name)
    state = backup_state(project)
    since = user.created_at.replace(microsecond=0)  # a backup's name has whole seconds
    return Traces(
        releases_naming(project, name),
        [str(each.path) for each in state.kept if each.at >= since]
        + [each.where for each in state.copies if each.at >= since],
        [
            str(path)
            for path in sorted((project.folder / "exports").glob("[!.]*"))
            if path.name != "README.md"
            and datetime.fromtimestamp(path.stat().st_mtime, UTC) >= since
        ],
        texts + ([counted(uploads, "upload that waits", "uploads that wait")] if uploads else []),
    )


def _rename_in_mistakes(session: Session, name: str, pseudonym: str) -> None:
    """A stored model names the person of each label that it disputes."""
    for model in session.scalars(select(StoredModel)):
        model.mistakes = [
            each | {"annotator": pseudonym} if each["annotator"] == name else each
            for each in model.mistakes
        ]


def _rename_in_uploads(session: Session, name: str, pseudonym: str) -> int:
    """Give the person's labels in waiting uploads to the pseudonym, and count those uploads.

    Otherwise importing them would bring the old name back as a new person.
    """

    def is_theirs(other: str | None) -> bool:
        return tidy_name(other or "").casefold() == name.casefold()

    naming = 0
    for job in session.scalars(select(Job).filter_by(kind="import")):
        options, tables = job.arguments["options"], (job.result or {}).get("tables", [])
        named = [each for table in tables for each in table["annotators"] if is_theirs(each)]
        people = dict.fromkeys(named, name) | options["people"]
        renamed = {
            "owner": pseudonym if is_theirs(options["owner"]) else options["owner"],
            "people": {key: pseudonym if is_theirs(who) else who for key, who in people.items()},
        }
        job.arguments = job.arguments | {"options": options | renamed}
        naming += bool(named)
    return naming


def _texts_naming(session: Session, user: User, name: str) -> list[str]:
    names = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE).search
    counts = {
        noun: sum(
            bool(names(text))
            for column in columns
            for text in session.scalars(select(column).where(column != ""))
        )
        for noun, columns in _TYPED.items()
    }
    imported = select(Assignment.paper_id).filter_by(user_id=user.id, kind="imported")
    originals = select(OriginalFile.id).where(OriginalFile.paper_id.in_(imported))
    files = (original_bytes(session, each) for each in session.scalars(originals).all())
    counts["imported file"] = sum(bool(names(data.decode(errors="replace"))) for data in files)
    return [counted(count, noun) for noun, count in counts.items() if count]
