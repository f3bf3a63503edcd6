"""Facts about papers, such as DOI, licence and venue."""

from collections.abc import Mapping

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.storage.tables.papers import PaperContent


class _Metadata(BaseModel):
    metadata: dict[str, str] = {}


def stored_metadata(session: Session, paper_id: int) -> Mapping[str, str]:
    """Several times quicker than loading the paper."""
    query = select(PaperContent.json).where(PaperContent.paper_id == paper_id)
    return _Metadata.model_validate_json(session.scalars(query).one()).metadata
