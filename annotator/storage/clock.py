"""Comparing a stored time with a clock that may have been set back since.

A time that lies ahead is as far from the present as one that lies behind. Otherwise a dead process
would count as alive, and a lease as in force, until the clock had caught up.
"""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, SQLColumnExpression

from annotator.storage.tables.base import now


def time_since(moment: datetime) -> timedelta:
    """The time between `moment` and now, which is never negative."""
    return abs(now() - moment)


def is_recent(
    column: SQLColumnExpression[datetime] | SQLColumnExpression[datetime | None], span: timedelta
) -> ColumnElement[bool]:
    """`time_since(column) <= span`, as a condition of a query."""
    present = now()
    return column.between(present - span, present + span)
