"""What a model chooses between: the labels, and where a unit may have several, sets of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from annotator.domain.scheme import Scheme
from annotator.learning.codes import code_of_labels, labels_in, name_of
from annotator.learning.examples import TrainingPaper
from annotator.learning.features import Floats

MOST_PAIRED = 30  # labels; a larger scheme is offered only the sets that somebody has given
MOST_FOLLOWED = 12  # sets


@dataclass(frozen=True)
class Choices:
    """The scheme's labels, then the sets that were given, commonest first, then other pairs."""

    scheme: Scheme
    given: tuple[int, ...] = ()  # the sets' codes

    @cached_property
    def codes(self) -> tuple[int, ...]:
        scheme = self.scheme
        free = [place for place, label in enumerate(scheme.labels) if not label.exclusive]
        pairs = combinations(free if scheme.multiple and len(free) <= MOST_PAIRED else (), 2)
        sets = (*self.given, *(code_of_labels(scheme, pair) for pair in pairs))
        return tuple(dict.fromkeys((*range(len(scheme.labels)), *sets)))

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def places(self) -> dict[int, int]:
        return {code: place for place, code in enumerate(self.codes)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name_of(self.scheme, code) for code in self.codes)

    @cached_property
    def members(self) -> Floats:
        """(choices, labels): 1 where the choice has the label."""
        members = np.zeros((len(self), len(self.scheme.labels)), np.float32)
        for row, code in zip(members, self.codes, strict=True):
            row[labels_in(self.scheme, code)] = 1
        return members

    @cached_property
    def allowed(self) -> np.ndarray:
        """A set may have been given before one of its labels was made to stand alone."""
        alone = self.members @ [label.exclusive for label in self.scheme.labels]
        return np.asarray((alone == 0) | (self.members.sum(axis=1) == 1))

    @property
    def followed(self) -> int:
        """For so many of the first choices, the model also guesses what comes after each."""
        return len(self.scheme.labels) + min(len(self.given), MOST_FOLLOWED)

    def best(self, chances: Floats) -> list[int]:
        """The code of each row's likeliest choice."""
        return [self.codes[place] for place in chances.argmax(axis=1)]


def choices_in(scheme: Scheme, sample: Sequence[TrainingPaper]) -> Choices:
    counts = Counter(example.label for each in sample for example in each.examples)
    sets = (code for code, _ in counts.most_common() if code >= len(scheme.labels))
    return Choices(scheme, tuple(sets))
