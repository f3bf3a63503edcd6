"""Reading one page of a query's rows."""

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.domain.paging import PAGE_SIZE, Item, Page


def read_page(
    session: Session, query: Select[Item], number: int = 1, size: int = PAGE_SIZE
) -> Page[Item]:
    """The query's order must leave no ties, or a row could be on two pages or on none."""
    total = session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()
    return Page(lambda start, stop: session.scalars(query.slice(start, stop)), total, number, size)
