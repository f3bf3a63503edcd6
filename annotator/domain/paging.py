"""Cutting a long list into pages, and finding things in it by their words."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Other = TypeVar("Other")

PAGE_SIZE = 50
CHOICES_SHOWN = 100  # in a dropdown or a list of ticks; words find the others


class Page(list[Item]):
    """The items of one page. `total` counts those of all pages."""

    def __init__(
        self, read: Callable[[int, int], Iterable[Item]], total: int, number: int, size: int
    ) -> None:
        """`read(start, stop)` gives that slice of the whole list."""
        self.total, self.size, self.last = total, size, max(1, -(-total // size))
        # Whoever deals with the last item of the last page comes back to the page before.
        self.number = min(number, self.last)
        super().__init__(read((self.number - 1) * size, self.number * size))

    def map(self, change: Callable[[Item], Other]) -> "Page[Other]":
        """The same page, with each item changed."""
        return Page(lambda start, stop: map(change, self), self.total, self.number, self.size)


def page_of(items: Sequence[Item], number: int = 1, size: int = PAGE_SIZE) -> Page[Item]:
    return Page(lambda start, stop: items[start:stop], len(items), number, size)


def has_words(words: str, *about: object) -> bool:
    """Whether each of the words occurs somewhere in `about`, in any case."""
    text = " ".join(str(each) for each in about if each).casefold()
    return all(word in text for word in words.casefold().split())
