"""Conditions on lists of row ids that grow with the project."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Integer, bindparam
from sqlalchemy.orm import QueryableAttribute


def among(
    column: ColumnElement[int] | QueryableAttribute[int], ids: Iterable[int]
) -> ColumnElement[bool]:
    """`IN` with the numbers written into the statement, since both databases limit parameters."""
    return column.in_(bindparam(None, list(ids), Integer, expanding=True, literal_execute=True))
