"""Figures that others published, for the scheme that they belong to and no other."""

from functools import cache
from typing import Any

from annotator.agreement.study import Study
from annotator.domain.scheme import Published, Scheme
from annotator.domain.template import shipped_scheme


@cache
def _shipped() -> tuple[Scheme, ...]:
    return shipped_scheme("zones"), shipped_scheme("citations")


def published(study: Study, grouping: str | None) -> list[dict[str, Any]]:
    if scheme := study.scheme:
        name = "Published human figure"
        figures = [each for each in scheme.published if _still_holds(each, scheme)]
    elif origin := _origin(study):
        name, figures = f"Published for {origin.name}", list(origin.published)
    else:
        return []
    return [
        {"name": name, "kappa": each.kappa, "source": each.source}
        for each in figures
        if each.grouping == grouping
    ]


def _origin(table: Study) -> Scheme | None:
    """The shipped scheme of which a table uses most labels, and no others."""
    for shipped in () if table.multiple else _shipped():
        found = {label and label.id for label in map(shipped.find, table.labels)}
        if None not in found and 2 * len(found) > len(shipped.labels):
            return shipped
    return None


def _still_holds(figure: Published, scheme: Scheme) -> bool:
    """A shipped figure stays in the file of a scheme that the lead has made into another."""
    return all(
        (scheme.unit, scheme.multiple) == (shipped.unit, shipped.multiple)
        and _groups(scheme, shipped, figure) == _groups(shipped, shipped, figure)
        for shipped in _shipped()
        if figure in shipped.published
    )


def _groups(scheme: Scheme, shipped: Scheme, figure: Published) -> set[frozenset[str | None]]:
    """The figure's classes as shipped labels, each known by its id or else by its name."""
    was = {x.name: shipped.by_id.get(x.id) or shipped.find(x.name) for x in scheme.labels}
    ids = {name: label.id if label else None for name, label in was.items()}
    groups = scheme.groupings[figure.grouping].values() if figure.grouping else [scheme.names]
    return {frozenset(map(ids.get, names)) for names in groups}
