"""Keeping reference lists' entries, and giving their facts to the papers that they are.

An entry waits until its paper comes. Its facts replace what was read from the paper's file, and
never what the lead typed.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.reference_list import Entry, ReferenceList
from annotator.domain.text import folded_words
from annotator.domain.wording import counted, first_few
from annotator.services.core.batched_writes import long_write, throttled_write
from annotator.services.core.project import Project
from annotator.services.papers.list_matching import (
    Description,
    Match,
    are_unlike,
    match_entries,
    same_entry,
)
from annotator.services.papers.paper_facts import facts_of, store_facts, stored_facts, typed_names
from annotator.services.papers.published_columns import (
    list_columns,
    privacy_warnings,
    withheld_notice,
)
from annotator.services.study.plan import follow_plan
from annotator.storage.tables.papers import ARRIVED, OriginalFile, PaperRow
from annotator.storage.tables.reference_lists import ListEntry, ListMatch

_MOST_NAMED = 5

HAS_TEXT = ListEntry.id.in_(select(ListMatch.entry_id).filter_by(state="matched"))
IN_DOUBT = ListEntry.id.in_(select(ListMatch.entry_id).filter_by(state="doubtful"))


@dataclass
class Outcome:
    """What a round of matching did. Papers are named by their ids."""

    matched: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    columns: set[str] = field(default_factory=set)
    kept: list[str] = field(default_factory=list)  # typed values that a list contradicts
    doubtful: list[str] = field(default_factory=list)
    retitled: list[str] = field(default_factory=list)  # with a title quite unlike their own
    redated: list[str] = field(default_factory=list)

    def warnings(self, project: Project) -> list[str]:
        warnings = []
        if self.doubtful:
            warnings.append(
                f"{counted(len(self.doubtful), 'paper has', 'papers have')} only a doubtful "
                f"match, which was not used: {first_few(self.doubtful, _MOST_NAMED)}. "
                "Decide on the page Reference lists."
            )
        if self.retitled:
            warnings.append(
                "Matched by DOI or attachment, though the list's title is quite another: "
                f"{first_few(self.retitled, _MOST_NAMED)}. Check on the page Reference lists."
            )
        if self.redated:
            warnings.append(f"The list changed the year of {first_few(self.redated, _MOST_NAMED)}.")
        if self.kept:
            warnings.append(
                "What you typed stays, though the list differs: "
                f"{first_few(self.kept, _MOST_NAMED)}. A table of metadata changes it."
            )
        given = [x for x in list_columns(project) if x.name in self.columns] if self.columns else []
        return [*warnings, *withheld_notice(given), *privacy_warnings(given)]


@dataclass(frozen=True)
class Counts:
    listed: int
    with_text: int
    doubtful: int

    @property
    def without_text(self) -> int:
        return self.listed - self.with_text - self.doubtful


def count_entries(session: Session) -> Counts:
    count = select(func.count(ListEntry.id))
    queries = (count, count.where(HAS_TEXT), count.where(IN_DOUBT, ~HAS_TEXT))
    return Counts(*(session.scalars(each).one() for each in queries))


def is_listed(session: Session, paper_id: int) -> bool:
    matches = select(ListMatch.entry_id).filter_by(paper_id=paper_id, state="matched")
    return session.scalar(matches.limit(1)) is not None


def store_list(project: Project, name: str, listed: ReferenceList) -> set[int]:
    """Gives the rows of its entries. One that an earlier list had gets this one's facts."""
    with project.database.read() as session:
        known = _entries(session)
    rivals: dict[object, list[int]] = defaultdict(list)
    for key, each in known.items():
        for sign in _signs(each):
            rivals[sign].append(key)
    stored = set()
    with long_write(project) as write:
        for new in map(Description, listed.entries):
            write.make_room(5)
            keys = chain.from_iterable(rivals[sign][-50:] for sign in _signs(new))
            twin = next((key for key in keys if same_entry(known[key], new)), None)
            row = (write.session.get(ListEntry, twin) if twin else None) or ListEntry(
                facts={}, files=[]
            )
            row.source, row.facts = name, {**row.facts, **new.entry.values}
            row.files = list(dict.fromkeys([*row.files, *new.entry.files]))
            write.session.add(row)
            write.session.flush()
            known[row.id] = Description(Entry(row.facts, tuple(row.files)))
            for sign in _signs(new):
                rivals[sign].append(row.id)
            stored.add(row.id)
    return stored


def _signs(each: Description) -> list[object]:
    return [sign for sign in (each.doi, each.title) if sign] or [each.entry.files]


def _entries(session: Session) -> dict[int, Description]:
    rows = session.execute(
        select(ListEntry.id, ListEntry.facts, ListEntry.files).order_by(ListEntry.id)
    )
    return {key: Description(Entry(facts, tuple(files))) for key, facts, files in rows}


def match_papers(
    project: Project,
    paths: Mapping[str, Sequence[str]] | None = None,
    on_progress: OnProgress = no_progress,
) -> Outcome:
    """Call this when entries or papers have come. `paths` are those of new files, by paper id."""
    outcome = Outcome()
    with project.database.read() as session:
        if not (entries := _entries(session)):
            return outcome
        papers = _papers(session, paths or {})
        query = select(ListMatch.entry_id, ListMatch.paper_id, ListMatch.state, ListMatch.given)
        before = {(row.entry_id, row.paper_id): row for row in session.execute(query)}
    decided = {pair for pair, row in before.items() if row.state != "doubtful"}
    found = [x for x in match_entries(entries, papers) if (x.entry, x.paper) not in decided]
    due = [each for each in found if not each.doubt] + [
        Match(*pair, "hand")  # its row keeps how it was matched
        for pair, row in before.items()
        if row.state == "matched" and row.given != entries[row.entry_id].entry.values
    ]
    for done, each in enumerate(due, 1):
        with throttled_write(project) as session:
            _give(session, each, outcome)
        on_progress(done, len(due))
    with project.database.write() as session:
        outcome.doubtful = _store_doubts(session, [each for each in found if each.doubt])
    return outcome


def _papers(session: Session, paths: Mapping[str, Sequence[str]]) -> dict[int, Description]:
    originals = select(OriginalFile.paper_id, OriginalFile.name).filter_by(replaced_by=None)
    names = dict(session.execute(originals).all())
    query = select(
        PaperRow.id, PaperRow.key, PaperRow.title, PaperRow.authors, PaperRow.year, PaperRow.facts
    )
    return {
        row.id: Description(
            Entry(
                facts_of(row.title, row.authors, row.year, row.facts),
                tuple(paths.get(row.key) or [names.get(row.id, f"{row.key}.txt")]),
            )
        )
        for row in session.execute(query.where(ARRIVED).order_by(PaperRow.id))
    }


def _store_doubts(session: Session, doubts: Sequence[Match]) -> list[str]:
    """Add those about papers that have no entry yet, and give the ids of the papers among them."""
    settled = set(session.scalars(select(ListMatch.paper_id).filter_by(state="matched")))
    found = set(session.scalars(select(ListMatch.entry_id).filter_by(state="matched")))

    def is_open(entry: int, paper: int, how: str) -> bool:
        """A paper may be another reading of a found one, but a file's name does not suggest it."""
        return paper not in settled and not (entry in found and how == "attachment")

    for row in session.scalars(select(ListMatch).filter_by(state="doubtful")).all():
        if not is_open(row.entry_id, row.paper_id, row.how):
            session.delete(row)
    new = [
        ListMatch(entry_id=x.entry, paper_id=x.paper, state="doubtful", how=x.how, doubt=x.doubt)
        for x in doubts
        if is_open(x.entry, x.paper, x.how)
        and session.get(ListEntry, x.entry) is not None
        and not session.get(ListMatch, (x.entry, x.paper))
    ]
    session.add_all(new)
    return list(dict.fromkeys(session.get_one(PaperRow, each.paper_id).key for each in new))


def _give(session: Session, match: Match, outcome: Outcome) -> None:
    entry, row = session.get(ListEntry, match.entry), session.get_one(PaperRow, match.paper)
    if entry is None:  # its list was forgotten meanwhile
        return
    link = session.get(ListMatch, (entry.id, row.id)) or ListMatch(
        entry_id=entry.id, paper_id=row.id, given={}, replaced={}
    )
    present, typed = stored_facts(row), typed_names(session, row)
    if link.state != "matched":
        link.state, link.how, link.doubt = "matched", match.how, ""
        differ = are_unlike(Description(Entry(present)), Description(Entry(entry.facts)))
        if differ and match.how != "hand" and row.title != row.key:
            outcome.retitled.append(row.key)
    if row.format == "table":  # what it came with stood in the lead's own table
        typed |= {x for x in present if present[x] not in ("", row.key)} - link.given.keys()
    news = {
        name: value
        for name, value in entry.facts.items()
        if link.given.get(name) != value and _says_more(name, value, present.get(name, ""))
    }
    outcome.kept += [f"the {name} of {row.key}" for name in news if name in typed]
    replaced = store_facts(session, row.id, {x: news[x] for x in news if x not in typed})
    if replaced.get("year"):
        outcome.redated.append(f"{row.key} (from {replaced['year']} to {entry.facts['year']})")
    link.given, link.replaced = entry.facts, replaced | link.replaced
    session.add(link)
    outcome.matched.add(row.key)
    outcome.changed |= {row.key} if replaced else set()
    outcome.columns |= replaced.keys()


def _says_more(name: str, listed: str, present: str) -> bool:
    """Initials do not replace the same authors' full names, nor capitals the same words."""
    if name == "authors" and present:
        surnames = [[folded_words(x)[-1:] for x in each.split(";")] for each in (listed, present)]
        return surnames[0] != surnames[1] or len(listed) > len(present)
    if name in ("title", "doi") and folded_words(listed) == folded_words(present):
        return present.isupper() and name == "title" and listed != present
    return listed != present


def confirm_match(project: Project, entry_id: int, paper: str) -> Outcome:
    """The lead says that an entry is the paper with this id."""
    outcome = Outcome()
    with project.database.write() as session:
        row = session.scalar(select(PaperRow).where(ARRIVED, PaperRow.key == paper))
        if row is None:
            raise UserError(f"No paper has the id “{paper[:80]}”. Choose one from the list.")
        if session.get(ListEntry, entry_id) is None:
            raise NotFoundError("That entry's list has been forgotten. Add the list again.")
        _give(session, Match(entry_id, row.id, "hand"), outcome)
        session.flush()
        _store_doubts(session, [])
    follow_plan(project)
    return outcome


def refuse_match(project: Project, entry_id: int, paper: str) -> None:
    """The paper gets back what the entry replaced, unless that has been changed again since."""
    with project.database.write() as session:
        query = select(ListMatch).filter_by(entry_id=entry_id).join(PaperRow).filter_by(key=paper)
        if (link := session.scalar(query)) is None:
            raise NotFoundError("That match is gone already.")
        present, typed = stored_facts(link.paper), typed_names(session, link.paper)
        earlier = {
            name: value
            for name, value in link.replaced.items()
            if name not in typed and present.get(name) == link.given.get(name)
        }
        store_facts(session, link.paper_id, earlier)
        link.state, link.given, link.replaced = "refused", {}, {}
    follow_plan(project)


def forget_list(project: Project, name: str) -> None:
    """Its entries stop waiting. Papers keep the metadata that they got."""
    its_own = select(ListEntry.id).filter_by(source=name)
    with project.database.write() as session:
        session.execute(delete(ListMatch).where(ListMatch.entry_id.in_(its_own)))
        session.execute(delete(ListEntry).filter_by(source=name))
