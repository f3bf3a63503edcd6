"""Labels made elsewhere, as `agreement --table` reads them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rating:
    item: str
    annotator: str
    label: str
    document: str | None = None
    round: int = 1
    blind: bool | None = None  # None when the table does not say
    text: str = ""


@dataclass(frozen=True)
class RatingTable:
    """At most one rating for an item, annotator and round."""

    ratings: tuple[Rating, ...]
    warnings: tuple[str, ...] = ()
    multiple: bool = False  # a rating's label is a set, as in "A; B"
    doubt: str | None = None  # the warning, if any, that says that its columns may be misread
