"""The learner: retrains each scheme when its labels have changed and paused."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from annotator.domain.errors import UserError
from annotator.services.learner import assisted_schemes, due_schemes
from annotator.services.project import Project
from annotator.worker.runner import repeat

_IDLE_SECONDS = 0.5


def run(folder: Path) -> None:
    project = Project.at(folder)
    repeat(_Learner(project).train_what_is_due, _IDLE_SECONDS)


class _Learner:
    """Fresh labels interrupt the slow part of a run, but not for so long that it never ends."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.behind_since: dict[str, float] = {}
        self.warmed: set[str] = set()

    def train_what_is_due(self) -> None:
        for name in due_schemes(self.project):
            # Loaded at the first training, so that a learner with nothing to do stays small.
            from annotator.services.training import train_scheme

            self.behind_since.setdefault(name, time.monotonic())
            give_way = partial(self._should_give_way, name)
            training = train_scheme(self.project, name, only_if_idle=True, give_way=give_way)
            if training is None or training.quality or training.error:
                del self.behind_since[name]
        for name in assisted_schemes(self.project) - self.warmed:
            from annotator.services.training import warm_up

            self.warmed.add(name)
            with suppress(UserError):  # a fault in a lexicon, which the training reports
                warm_up(self.project, name, lambda: bool(due_schemes(self.project)))

    def _should_give_way(self, name: str) -> bool:
        behind = time.monotonic() - self.behind_since[name]
        patient = behind < self.project.config.learner.patience_seconds
        return patient and bool(due_schemes(self.project, changed_only=True))
