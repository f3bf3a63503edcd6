"""The Python API: read papers, open a project, get its gold, compute agreement, and predict.

What `__all__` names stays as it is from one version to the next. The package's other modules do
not. A mistake in a call or in a file raises `UserError`, whose message names the cause.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from annotator.agreement.report import project_report, table_report
from annotator.domain.errors import UserError
from annotator.domain.paper import Citation, Paper, Reference, Section, Unit, unit_id
from annotator.importers.batch import read_file
from annotator.importers.ratings import read_ratings
from annotator.services.admin import project_folder
from annotator.services.core import papers
from annotator.services.core.project import Project as _Opened
from annotator.services.core.schemes import list_schemes
from annotator.services.core.snapshot import open_snapshot
from annotator.services.exploring.scope_options import sample_json, scope_from, scope_json
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import export_rows, export_to
from annotator.services.results.counted import counted_units
from annotator.services.results.report import make_report, with_moves
from annotator.services.study.scope import draw_sample, drop_sample
from annotator.services.study.scope_changes import choose_scope
from annotator.services.study.scope_sizes import read_sizes
from annotator.storage.papers import load_paper

__all__ = [
    "Citation",
    "Paper",
    "Prediction",
    "Project",
    "Reference",
    "Section",
    "Unit",
    "UserError",
    "open_project",
    "read_paper",
    "read_papers",
    "table_agreement",
]

Location = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class Prediction:
    """The model's guess for one sentence or citation."""

    item: str  # such as "smith2020/s12"
    scheme: str
    text: str  # the sentence, or the citation's own words
    label: str  # several are joined, as in "Aim; Gap"
    confidence: float
    labels: tuple[str, ...] = field(default=(), repr=False, compare=False)  # each by itself


def read_papers(path: Location, *, columns: Mapping[str, str] | None = None) -> list[Paper]:
    """The papers of a file, folder or archive, in any format that can be imported.

    `columns` says what a table's columns are, as in `{"Satz": "text"}`.
    """
    return [document.paper for document in read_file(Path(path), columns)]


def read_paper(path: Location, *, columns: Mapping[str, str] | None = None) -> Paper:
    """The one paper of a file, or of a folder of LaTeX sources."""
    found = read_papers(path, columns=columns)
    if len(found) != 1:
        raise UserError(f"{path} holds {len(found)} papers. Read it with read_papers.")
    return found[0]


def table_agreement(
    path: Location, *, multiple: bool = False, columns: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The report of `annotator agreement --table FILE [--multiple] [--column …] --json`."""
    file = Path(path)
    try:
        data = file.read_bytes()
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}.") from error
    return table_report(read_ratings(file.name, data, multiple=multiple, columns=columns))


def open_project(folder: Location = ".") -> "Project":
    """A project may be opened while it is served. Close it, or use it in a `with` block."""
    return Project(project_folder.open_project(Path(folder)))


class Project:
    """An open project. Get one from `open_project`."""

    def __init__(self, opened: _Opened) -> None:
        self._project = opened

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database."""
        self._project.close()

    def schemes(self) -> dict[str, list[str]]:
        """Each scheme's name, with the names of its labels."""
        return {scheme.name: list(scheme.names) for scheme in list_schemes(self._project)}

    def paper_ids(self) -> list[str]:
        """In the order in which they came in, without those that were removed."""
        return [row.key for row in papers.list_papers(self._project) if row.excluded is None]

    def paper(self, id: str) -> Paper:
        """A paper as it now stands, with any corrections."""
        with self._project.database.read() as session:
            return load_paper(session, papers.paper_named(session, id).id)

    def scope(self, scheme: str) -> dict[str, Any]:
        """What the scheme labels, as in `annotator scope --json`."""
        return scope_json(read_sizes(self._project, scheme))

    def set_scope(
        self,
        scheme: str,
        *,
        sections: str | Iterable[str] = (),
        cites: str | Iterable[str] = (),
        metadata: Mapping[str, str | int | Iterable[str | int]] | None = None,
        formal_only: bool = False,
    ) -> dict[str, Any]:
        """Replace the scope, and give it. With no choice, it takes everything again."""
        pairs = [(key, x) for key, values in (metadata or {}).items() for x in _texts(values)]
        rules = scope_from(self._project, _texts(sections), _texts(cites), pairs, formal_only)
        choose_scope(self._project, scheme, rules, keep_corrections=not rules.takes_all)
        return self.scope(scheme)

    def sample(self, scheme: str) -> dict[str, Any]:
        """The random sample of the scope, as in `annotator sample --json`."""
        return sample_json(self._project, read_sizes(self._project, scheme))

    def draw_sample(
        self, scheme: str, size: int, *, by: str | None = None, seed: int | None = None
    ) -> dict[str, Any]:
        """Draw `size` units, or so many for each value of `by`. A larger size keeps those drawn."""
        draw_sample(self._project, scheme, size, by, seed)
        return self.sample(scheme)

    def drop_sample(self, scheme: str) -> dict[str, Any]:
        """Label the whole scope after all. The sample's labels stay."""
        drop_sample(self._project, scheme)
        return self.sample(scheme)

    def gold(
        self,
        scheme: str,
        *,
        rule: Literal["default", "majority", "checked"] = "default",
        grouping: str | None = None,
        context: int | Literal["paragraph"] = 0,
        weights: bool = False,
        beside: str | Iterable[str] = (),
    ) -> list[dict[str, Any]]:
        """The rows of `annotator export`: one for each unit that has gold.

        `context` adds that many sentences on each side, or the rest of the paragraph. `weights`
        adds the sample's weight and stratum, and `beside` the gold of other schemes.
        """
        request = ExportRequest(scheme, rule=rule, grouping=grouping, weights=weights)
        return self._rows(request, context, beside)

    def labels(
        self,
        scheme: str,
        *,
        grouping: str | None = None,
        context: int | Literal["paragraph"] = 0,
        weights: bool = False,
        beside: str | Iterable[str] = (),
    ) -> list[dict[str, Any]]:
        """The rows of `annotator export --what labels`: one for each label of each annotator."""
        request = ExportRequest(scheme, "labels", grouping=grouping, weights=weights)
        return self._rows(request, context, beside)

    def export(
        self,
        scheme: str,
        path: Location,
        *,
        format: str | None = None,
        what: Literal["gold", "labels"] = "gold",
        rule: Literal["default", "majority", "checked"] = "default",
        grouping: str | None = None,
        context: int | Literal["paragraph"] = 0,
        weights: bool = False,
        beside: str | Iterable[str] = (),
    ) -> dict[str, Any]:
        """Writes the file of `annotator export`, and gives that command's `--json`.

        The format goes by the path's suffix unless it is named.
        """
        form = format or Path(path).suffix.lower().removeprefix(".")
        request = ExportRequest(scheme, what, form, rule, grouping, weights=weights)
        return export_to(self._project, _with_columns(request, context, beside), Path(path))

    def _rows(
        self, request: ExportRequest, context: int | str, beside: str | Iterable[str]
    ) -> list[dict[str, Any]]:
        return list(export_rows(self._project, _with_columns(request, context, beside)))

    def agreement(self, scheme: str, *, grouping: str | None = None) -> dict[str, Any]:
        """The report of `annotator agreement --json`."""
        with open_snapshot(self._project, scheme) as snapshot:
            return project_report(snapshot, grouping=grouping)

    def results(
        self,
        scheme: str,
        *,
        by: str | None = None,
        grouping: str | None = None,
        compare: tuple[str, str] | None = None,
    ) -> dict[str, Any]:
        """Each label's frequency, and sentences' moves, as in `annotator results --json`."""
        counted = counted_units(self._project, None, scheme, grouping)
        return with_moves(self._project, make_report(counted, by or "", compare)).as_json()

    def predict(
        self, papers: Paper | Iterable[Paper], scheme: str | None = None
    ) -> Iterator[Prediction]:
        """Label papers with the project's models. Nothing is stored.

        A scheme without a stored model gets one for this call, trained on the project's labels,
        or of cue phrases alone where there are none. Without `scheme`, each paper's sentences
        come first and then its citations. Papers are taken one at a time.
        """
        # Imported here, since scikit-learn takes seconds to load.
        from annotator.learning.guessing import best_guesses
        from annotator.services.learner.prediction import chosen_models

        models = chosen_models(self._project, [scheme] if scheme else [])
        return (
            Prediction(
                unit_id(paper.id, unit),
                model.scheme.name,
                paper.units_by_id[unit].text,
                guess.label,
                guess.confidence,
                model.scheme.split(guess.label),
            )
            for paper in _each_paper(papers)
            for model in models
            for unit, guess in best_guesses([model], paper).items()
        )


def _texts(given: str | int | Iterable[str | int]) -> list[str]:
    return [str(given)] if isinstance(given, str | int) else list(map(str, given))


def _each_paper(papers: Paper | Iterable[Paper]) -> Iterator[Paper]:
    for paper in papers if isinstance(papers, Iterable) else [papers]:
        if not isinstance(paper, Paper):
            raise UserError("predict takes papers, not their files. Read those with read_papers.")
        yield paper


def _with_columns(
    request: ExportRequest, context: int | str, beside: str | Iterable[str]
) -> ExportRequest:
    return replace(request, context=str(context or ""), beside=tuple(_texts(beside)))
