"""The learner: retrains each scheme in use when its labels have changed, the most awaited first."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from annotator.domain.errors import UserError
from annotator.services.core.project import Project
from annotator.services.learner.training_due import (
    Need,
    assisted_schemes,
    due_schemes,
    training_needs,
)
from annotator.worker.lanes import Lane

_IDLE_SECONDS = 0.5


def lanes(project: Project) -> list[Lane]:
    return [Lane(Learner(project).train_what_is_due, _IDLE_SECONDS)]


class Learner:
    """Fresh labels interrupt the slow part of a run, but not for so long that it never ends."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.behind_since: dict[str, float] = {}
        self.warmed: set[str] = set()

    def train_what_is_due(self) -> None:
        for name in due_schemes(self.project):
            self._train(name, partial(self.between_batches, name))
        for name in assisted_schemes(self.project) - self.warmed:
            from annotator.services.learner.training import warm_up

            self.warmed.add(name)
            with suppress(UserError):  # a fault in a lexicon, which the training reports
                warm_up(self.project, name, lambda: bool(due_schemes(self.project)))

    def between_batches(self, name: str) -> bool:
        """Score the open papers of other schemes, and say whether this run should start again."""
        needs = training_needs(self.project)
        own = needs.pop(name, None)
        for other in (each for each, need in needs.items() if need <= Need.AT_WORK):
            self._train(other, give_way=lambda: True)
        behind = time.monotonic() - self.behind_since.setdefault(name, time.monotonic())
        patient = behind < self.project.config.learner.patience_seconds
        return own == Need.WAITING or (patient and own in (Need.AT_WORK, Need.CHANGED))

    def _train(self, name: str, give_way: Callable[[], bool]) -> None:
        # Loaded at the first training, so that a learner with nothing to do stays small.
        from annotator.services.learner.training import train_scheme

        training = train_scheme(self.project, name, only_if_idle=True, give_way=give_way)
        if training is None or training.quality or training.error:
            self.behind_since.pop(name, None)
