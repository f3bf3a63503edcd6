"""The features of several papers as one set of rows, with the labels to learn from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from annotator.domain.paper import Paper
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.choices import Choices
from annotator.learning.encoder import Encoder
from annotator.learning.examples import TrainingPaper
from annotator.learning.features import Features, Floats, Indices, extract
from annotator.learning.lexicon import Lexicon
from annotator.learning.sources import Sources

# A paper, or one that comes with named models' predictions. Its labels are not read.
Readable = Paper | LabelledPaper | TrainingPaper


@dataclass(frozen=True, eq=False)
class Batch:
    """One row for each unit of each paper, in order. There is at least one paper."""

    papers: Sequence[Features]
    sources: Sources

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def starts(self) -> Indices:
        """Each paper's first row, and then the number of rows."""
        return np.cumsum([0, *map(len, self.papers)])

    @cached_property
    def paper(self) -> Indices:
        return np.repeat(np.arange(len(self.papers)), np.diff(self.starts))

    @cached_property
    def present(self) -> sparse.csr_array:
        return sparse.vstack([each.present for each in self.papers], format="csr")

    @cached_property
    def roles(self) -> Floats:
        return np.vstack([each.roles for each in self.papers])

    @cached_property
    def landmarks(self) -> Floats:
        return np.vstack([each.landmarks for each in self.papers]).astype(np.float32)

    @cached_property
    def topics(self) -> sparse.csr_array:
        return sparse.block_diag([each.topics for each in self.papers], format="csr")

    @cached_property
    def section(self) -> Indices:
        """Numbered through the batch, like `paper` and `paragraph`."""
        return self._numbered([each.sections for each in self.papers])

    @cached_property
    def paragraph(self) -> Indices:
        return self._numbered([each.paragraphs for each in self.papers])

    def _numbered(self, parts: Sequence[Indices]) -> Indices:
        within = np.concatenate(parts)
        changes = np.diff(within, prepend=within[:1]) | np.diff(self.paper, prepend=self.paper[:1])
        return np.cumsum(changes != 0)


class Targets(NamedTuple):
    """The examples of a batch. A row can have several, or none."""

    rows: Indices
    labels: Indices  # places among the choices
    weights: Floats

    def where(self, keep: np.ndarray) -> "Targets":
        return Targets(self.rows[keep], self.labels[keep], self.weights[keep])


def batch_of(
    scheme: Scheme,
    papers: Sequence[Readable],
    lexicon: Lexicon,
    groups: Collection[str],
    encoder: Encoder | None = None,
) -> Batch:
    texts = list(map(paper_of, papers))
    is_heard = "named-models" in groups
    predictions = [e.predictions if is_heard and not isinstance(e, Paper) else () for e in papers]
    return Batch(
        [extract(paper, scheme.unit, lexicon, frozenset(groups)) for paper in texts],
        Sources(scheme, encoder if "encoder" in groups else None, texts, predictions),
    )


def paper_of(readable: Readable) -> Paper:
    return readable if isinstance(readable, Paper) else readable.paper


def targets_of(batch: Batch, sample: Sequence[TrainingPaper], choices: Choices) -> Targets:
    examples = [
        (start + example.row, choices.places[example.label], example.weight)
        for start, each in zip(batch.starts, sample, strict=False)
        for example in each.examples
    ]
    return Targets(*map(np.array, zip(*examples, strict=True)))


def previous_labels(batch: Batch, targets: Targets) -> Indices:
    """For each row, the weightiest label of the row before in its paper, or -1."""
    given = np.full(len(batch), -1)
    for index in np.argsort(targets.weights, kind="stable"):
        given[targets.rows[index]] = targets.labels[index]
    previous = np.roll(given, 1)
    previous[np.diff(batch.paper, prepend=-1) != 0] = -1
    return previous
