"""Finding damage in a database. Each function gives its findings as sentences."""

from sqlalchemy import Connection, func, inspect, select, union_all

from annotator.storage.history import DONE, LABELLED
from annotator.storage.tables.base import all_tables
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.papers import PaperContent, PaperRow


def file_damage(connection: Connection) -> list[str]:
    """SQLite's own checks. PostgreSQL has none that an ordinary user may run."""
    if connection.dialect.name != "sqlite":
        return []
    said = connection.exec_driver_sql("PRAGMA integrity_check(3)").scalars().all()
    if said != ["ok"]:
        return [f"SQLite reports: {' '.join(line.split())}." for line in said]
    tables = set(connection.exec_driver_sql("PRAGMA foreign_key_check").scalars())
    return [f"Rows of the table {name} point to rows that are gone." for name in sorted(tables)]


def missing_parts(connection: Connection) -> list[str]:
    """The tables and columns that a database of this release's format lacks."""
    stored = {
        table: {column["name"] for column in columns}
        for (_, table), columns in inspect(connection).get_multi_columns().items()
    }
    return [
        f"The table {name} lacks {', '.join(sorted(missing))}."
        for name, table in all_tables().tables.items()
        if (missing := set(table.columns.keys()) - stored.get(name, set()))
    ]


def unreadable_papers(connection: Connection) -> list[str]:
    """Papers whose stored JSON is invalid, which SQLite's own checks do not notice."""
    if connection.dialect.name != "sqlite":
        return []
    query = select(PaperRow.key).join(PaperContent).where(func.json_valid(PaperContent.json) == 0)
    return [f"The text of {key} cannot be read." for key in connection.scalars(query.limit(3))]


def history_mismatches(connection: Connection) -> list[str]:
    """Replay the events, and compare the outcome with the current labels and their counts."""
    last = (
        select(func.max(Event.id).label("id"), func.count().label("version"))
        .group_by(Event.assignment_id, Event.unit_id)
        .subquery()
    )
    replayed = select(
        Event.assignment_id, Event.unit_id, Event.id.label("event_id"), last.c.version, Event.label
    ).join_from(last, Event, Event.id == last.c.id)
    current = select(*(CurrentLabel.__table__.c[name] for name in replayed.selected_columns.keys()))  # noqa: SIM118
    odd = union_all(
        select(replayed.except_(current).subquery()), select(current.except_(replayed).subquery())
    ).subquery()
    units = select(odd.c.assignment_id, odd.c.unit_id).distinct().subquery()
    queries = {
        "Current labels that differ from their history": select(func.count()).select_from(units),
        "Assignments whose progress differs from their labels": select(
            func.count(Assignment.id)
        ).where((Assignment.labelled != LABELLED) | (Assignment.done != DONE)),
    }
    return [f"{what}: {n:,}." for what, query in queries.items() if (n := connection.scalar(query))]
