"""Reading a file's characters as they come, with no symbol mended and no figure raised.

A text-free export knows its sentences only by their checksums, and its maker may have mended less
than we do. `rebuild` therefore looks in this reading too. Whatever respells a file's characters
asks `is_literal` first.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LITERAL = ContextVar("literal", default=False)


def is_literal() -> bool:
    return _LITERAL.get()


@contextmanager
def literally() -> Iterator[None]:
    token = _LITERAL.set(True)
    try:
        yield
    finally:
        _LITERAL.reset(token)
