"""What evaluating and simulating read: a project's labelled papers, and labelled files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.label import Gold, Label
from annotator.domain.matching import checksum, identity_hashes
from annotator.domain.paper import unit_kind
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.importers.batch import read_paths
from annotator.learning.options import Options
from annotator.services.core.named_models import named_models
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.importing.label_mapping import ImportOptions, choose_schemes
from annotator.services.learner.encoding import working_encoder
from annotator.services.learner.training_runs import learning_options, learning_papers


@dataclass(frozen=True)
class Material:
    scheme: Scheme
    options: Options
    papers: list[LabelledPaper]
    test: list[LabelledPaper] | None = None
    withheld: tuple[str, ...] = ()  # the project's papers that are also among the test files
    named: tuple[str, ...] = ()  # the scheme's named models


def gather(
    project: Project,
    name: str,
    test_paths: Sequence[Path] = (),
    columns: Mapping[str, str] | None = None,
) -> Material:
    with project.database.read() as session:
        scheme = load_scheme(session, name)
        papers = [each for each in learning_papers(session, name) if each.labels or each.decisions]
        options = learning_options(project, session, scheme)
        named = tuple(each.name for each in named_models(session, name))
    options = replace(options, encoder=working_encoder(project))
    if not test_paths:
        return Material(scheme, options, papers, named=named)
    test = list(read_labelled(test_paths, scheme, columns))
    marks = {mark for each in test for mark in _marks(each)}
    tested = {each.group for each in papers if _marks(each) & marks}
    return Material(
        scheme,
        options,
        [each for each in papers if each.group not in tested],
        test,
        tuple(each.paper.id for each in papers if each.group in tested),
        named,
    )


def _marks(labelled: LabelledPaper) -> set[int | str]:
    return {checksum(labelled.paper), *identity_hashes(labelled.paper)}


def read_labelled(
    paths: Sequence[Path], scheme: Scheme, columns: Mapping[str, str] | None = None
) -> Iterator[LabelledPaper]:
    for reading in read_paths(paths, columns=columns):
        try:
            if reading.error:
                raise UserError(reading.error)
            labels = [label for document in reading.documents for label in document.labels]
            choose_schemes(labels, [scheme], ImportOptions(scheme.name, gold=True))
        except UserError as error:
            raise UserError(f"{reading.name}: {error}") from None
        yield from (_labelled(document, scheme) for document in reading.documents)


def _labelled(document: Document, scheme: Scheme) -> LabelledPaper:
    named = [
        (each, category.name)
        for each in document.labels
        if unit_kind(each.unit) == scheme.unit and (category := scheme.find(each.label))
    ]
    return LabelledPaper(
        document.paper,
        tuple(Label(e.unit, e.annotator, name, e.round) for e, name in named if e.annotator),
        tuple(Gold(e.unit, name, "imported") for e, name in named if not e.annotator),
    )
