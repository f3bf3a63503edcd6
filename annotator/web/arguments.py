"""Reading choices and numbers from an address or a form, whatever was typed there."""

from collections.abc import Iterable
from typing import TypeVar

from flask import request

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.services.core.schemes import get_scheme, list_schemes
from annotator.web.access import project

Choice = TypeVar("Choice")
_LARGEST = 2**31 - 1  # of the database's integers
METADATA_FIELD = "metadata."


def one_of(name: str, choices: Iterable[Choice]) -> Choice:
    """The choice that the request names, or else the first."""
    offered = list(choices)
    return next((each for each in offered if each == request.values.get(name)), offered[0])


def integer(text: str) -> int:
    """A `type` for `request.args.get`, which gives its default in the place of anything else."""
    if not 0 <= int(text) <= _LARGEST:
        raise ValueError(text)
    return int(text)


def page_number(name: str = "page") -> int:
    """Each list on a page has an argument of its own."""
    return max(request.args.get(name, 1, integer), 1)


def words_to_find() -> str:
    """What was typed into `paper_finder`, of templates/parts.html."""
    return request.args.get("find", "")


def chosen_metadata() -> dict[str, str]:
    """The fields named `metadata.KEY` that have a value, by key."""
    return {
        name.removeprefix(METADATA_FIELD): value
        for name, value in request.values.items()
        if name.startswith(METADATA_FIELD) and value
    }


def chosen_scheme() -> Scheme:
    """The scheme that the request names with `scheme`, or else the first."""
    if name := request.values.get("scheme"):
        return get_scheme(project(), name)
    for scheme in list_schemes(project()):
        return scheme
    raise UserError("This project has no scheme. Add one under Set up, Schemes.")
