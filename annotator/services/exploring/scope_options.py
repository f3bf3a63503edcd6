"""The scope and the sample as the commands and the Python API take and give them."""

from collections.abc import Iterable
from typing import Any

from annotator.domain.errors import UserError
from annotator.domain.scope import ChosenWork, Scope
from annotator.domain.section_kinds import section_choices
from annotator.domain.unit_sample import margin
from annotator.services.core.project import Project
from annotator.services.exploring.chosen_works import find_works
from annotator.services.study.scope_sizes import ScopeSizes, column_named, drawn_units

_MOST_WORKS = 10  # that one set of words may find


def scope_from(
    project: Project,
    sections: Iterable[str],
    cites: Iterable[str],
    metadata: Iterable[tuple[str, str]],
    formal_only: bool,
) -> Scope:
    names = list(sections)
    if not all(map(str.strip, names)):
        raise UserError("A section's name is empty. Give a kind, or words of a heading.")
    values: dict[str, tuple[str, ...]] = {}
    with project.database.read() as session:
        for name, value in metadata:
            column = column_named(session, name)
            if not value.strip():
                raise UserError(f"The value for “{column}” is empty. Give one that papers have.")
            values[column] = (*values.get(column, ()), value.strip())
    works = dict.fromkeys(work for words in cites for work in _works(project, words))
    return Scope(
        sections=section_choices(names), works=(*works,), formal_only=formal_only, metadata=values
    )


def _works(project: Project, words: str) -> list[ChosenWork]:
    found = find_works(project, words, _MOST_WORKS + 1) if words.strip() else []
    if not found:
        raise UserError(
            f"No cited work has the words “{words}”, so nothing was changed. "
            "Look for it with `annotator index`."
        )
    if len(found) > _MOST_WORKS:
        raise UserError(
            f"More than {_MOST_WORKS} works have the words “{words}”, so nothing was changed. "
            "Add the year or words of the title, or give the DOI."
        )
    return [work for work, _, _ in found]


def scope_json(sizes: ScopeSizes) -> dict[str, Any]:
    scope = sizes.scope
    return {
        "units": sizes.units,
        "papers": len(sizes.taken),
        "papers_without": [paper.key for paper in sizes.missed],
        "sections": list(scope.sections),
        "works": [work.name for work in scope.works],
        "formal_only": scope.formal_only,
        "metadata": {column: list(values) for column, values in scope.metadata.items()},
        "corrected": sorted(scope.corrections),
    }


def sample_json(project: Project, sizes: ScopeSizes) -> dict[str, Any]:
    sample = sizes.sample
    strata = sizes.strata(sample.by) if sample else {}
    return {
        "population": sizes.units,
        "units": drawn_units(project, sizes.scheme.name),
        "seed": sample.seed if sample else None,
        "by": sample.by or None if sample else None,
        "margin": margin(strata.values()) if sample else None,
        "strata": [
            {"value": value, "population": each.units, "drawn": each.drawn, "margin": each.margin}
            for value, each in strata.items()
        ],
    }
