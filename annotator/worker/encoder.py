"""The encoder's process. It is apart from the learner, so that suggestions never wait for it."""

from functools import partial

from annotator.services.core.project import Project
from annotator.services.learner.encoding import encode_papers
from annotator.worker.lanes import Lane

_IDLE_SECONDS = 1.0


def lanes(project: Project) -> list[Lane]:
    return [Lane(partial(encode_papers, project), _IDLE_SECONDS)]
