"""Introductions so long that they may run on through results which have no heading."""

from collections.abc import Iterable

from annotator.services.core.project import Project
from annotator.services.study.scope_sizes import PaperSize, ScopeSizes
from annotator.storage.settings import get_setting, put_setting

_SHARE, _SENTENCES = 0.4, 20  # an introduction with both is worth a look
_CONFIRMED = "long-introductions"


def long_introductions(project: Project, sizes: ScopeSizes) -> list[PaperSize]:
    """Those that the lead has not confirmed, where the scope is introductions alone."""
    if sizes.scheme.unit != "sentence" or sizes.scope.sections != ("introduction",):
        return []
    with project.database.read() as session:
        confirmed = get_setting(session, _CONFIRMED)
    return [
        paper
        for paper in sizes.taken
        if paper.units >= max(_SHARE * paper.sentences, _SENTENCES) and paper.key not in confirmed
    ]


def confirm_introductions(project: Project, papers: Iterable[str]) -> None:
    with project.database.write() as session:
        put_setting(
            session, _CONFIRMED, get_setting(session, _CONFIRMED) | dict.fromkeys(papers, True)
        )
