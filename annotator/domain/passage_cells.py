"""All the passages of a label's evidence, as one cell of a table or one attribute of SciXML."""

import json
from collections.abc import Callable

from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence

PassageCell = dict[str, str | int | None]


class Passage(BaseModel):
    """An export without text has `checksum` in the place of `text`."""

    label: str | None = ""
    text: str = ""
    item: str | None = ""
    start: NonNegativeInt | None = None
    end: NonNegativeInt | None = None
    checksum: str = ""


_PASSAGES = TypeAdapter(list[Passage])


def passage_cell(passage: Evidence, item_of: Callable[[str], str] = str) -> PassageCell:
    """An empty label stands for all of the unit's."""
    return {
        "label": passage.label or "",
        "text": passage.text,
        "item": item_of(passage.sentence) if passage.sentence else "",
        "start": passage.start,
        "end": passage.end,
    }


def write_passages(passages: object) -> str:
    return json.dumps(passages, ensure_ascii=False) if passages else ""


def read_passages(cell: str, row: int) -> list[Passage]:
    try:
        return _PASSAGES.validate_json(cell.strip() or "[]")
    except ValidationError:
        raise UserError(
            f"row {row} has passages that cannot be read. Leave them as the export wrote them, "
            "or empty them to keep only the evidence."
        ) from None
