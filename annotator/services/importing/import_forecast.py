"""Telling, before anything is stored, which of an upload's documents would make second papers."""

from sqlalchemy import select

from annotator.domain.document import Document
from annotator.domain.paper import Paper
from annotator.domain.revision import whole
from annotator.revising.joining import can_join, join
from annotator.revising.mismatch import mismatch
from annotator.services.core.project import Project
from annotator.services.importing.imported_papers import (
    lacking_sentences,
    namesakes,
    stored_already,
)
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import PaperRow


class Forecast:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._coming: dict[str, Paper] = {}  # from the upload's earlier files
        with project.database.read() as session:
            self._keys = set(session.scalars(select(PaperRow.key)))

    def warning(self, document: Document) -> str | None:
        """A warning if this document would make a second paper. Ask in the order of import."""
        key = document.paper.id
        if key in self._keys:
            with self._project.database.read() as session:
                if stored_already(session, document):
                    return None
                other = whole(load_paper(session, next(namesakes(session, key)).id))
        else:
            other = self._coming.setdefault(key, document.paper)
            if other is document.paper or not lacking_sentences(other, document):
                return None
            if can_join(other, document):
                self._coming[key] = join(other, document).paper
                return None
        taken = f"Another paper already has the id {key}, so these rows make a second paper."
        return mismatch(document, other) or taken
