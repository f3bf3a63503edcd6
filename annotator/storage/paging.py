"""Reading one page of a query's rows."""

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.domain.paging import PAGE_SIZE, Item, Page, page_of


def read_page(
    session: Session, query: Select[Item], number: int = 1, size: int = PAGE_SIZE
) -> Page[Item]:
    """The query's order must leave no ties, or a row could be on two pages or on none."""
    first = session.scalars(query.limit(size)).all() if number == 1 else None
    if first is not None and len(first) < size:  # it is the only page, so there is nothing to count
        return page_of(first, size=size)
    total = session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()
    if first is not None:
        return Page(lambda start, stop: first, total, number, size)
    return Page(lambda start, stop: session.scalars(query.slice(start, stop)), total, number, size)
