"""What the lead says on a page about a table's columns."""

from collections.abc import Mapping, Sequence

from flask import request

from annotator.importers.columns import MEANINGS


def offered(roles: Sequence[str]) -> Mapping[str, str]:
    return {role: MEANINGS[role] for role in roles}


def chosen_columns() -> dict[str, str]:
    """Only the roles that were changed, so that the others can follow from them."""
    fields = zip(*map(request.form.getlist, ("column", "was", "role")), strict=False)
    # A browser sends a heading's line breaks in its own way, and `spelling` takes any for a space.
    return {" ".join(heading.split()): role for heading, was, role in fields if role != was}
