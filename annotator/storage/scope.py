"""Conditions and counts for the units that a scheme's scope and sample take.

Labels show on units that are *in scope*. Assignments ask for the *wanted* ones: those in scope or,
where there is a sample, those drawn.
"""

from sqlalchemy import ColumnElement, SQLColumnExpression, case, func, select

from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.scope import Portion, PortionUnit

SchemeName = str | SQLColumnExpression[str]


def in_scope(scheme: SchemeName) -> ColumnElement[bool]:
    """The condition that a `UnitRow` is in scope. A retired one is not."""
    return ~UnitRow.retired & (~_has_portion(scheme, ~Portion.whole) | _is_listed(scheme))


def is_wanted(scheme: SchemeName) -> ColumnElement[bool]:
    return ~UnitRow.retired & (~_has_portion(scheme) | _is_listed(scheme, PortionUnit.wanted))


def is_drawn(scheme: SchemeName) -> ColumnElement[bool]:
    return _has_portion(scheme, Portion.sampled) & _is_listed(scheme, PortionUnit.wanted)


def _has_portion(scheme: SchemeName, *also: SQLColumnExpression[bool]) -> ColumnElement[bool]:
    own = (Portion.paper_id == UnitRow.paper_id) & (Portion.scheme == scheme)
    return select(Portion.paper_id).where(own, *also).correlate_except(Portion).exists()


def _is_listed(scheme: SchemeName, *also: SQLColumnExpression[bool]) -> ColumnElement[bool]:
    own = (PortionUnit.unit_id == UnitRow.id) & (PortionUnit.scheme == scheme)
    return select(PortionUnit.unit_id).where(own, *also).correlate_except(PortionUnit).exists()


def _size(column: SQLColumnExpression[int]) -> ColumnElement[int]:
    own = (Portion.paper_id == PaperRow.id) & (Portion.scheme == SchemeRow.name)
    portion = select(column).where(own).correlate_except(Portion).scalar_subquery()
    every = case((SchemeRow.unit == "sentence", PaperRow.sentences), else_=PaperRow.citations)
    return func.coalesce(portion, every)


# For a query that joins `PaperRow` and `SchemeRow`.
UNITS_IN_SCOPE, UNITS_WANTED = _size(Portion.in_scope), _size(Portion.wanted)


def asks_for_units(paper_id: SQLColumnExpression[int], scheme: SchemeName) -> ColumnElement[bool]:
    """The condition that the scope and the sample leave something of this paper to label."""
    empty = (Portion.paper_id == paper_id) & (Portion.scheme == scheme) & (Portion.wanted == 0)
    return ~select(Portion.paper_id).where(empty).correlate_except(Portion).exists()
