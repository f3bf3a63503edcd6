"""The ready-made schemes, each with its guideline, which a project can take a copy of."""

from functools import cache
from pathlib import Path

from annotator.domain.errors import NotFoundError
from annotator.domain.scheme import Scheme, parse_scheme
from annotator.domain.wording import nearest

READY_MADE = ("introduction-moves", "abstract-moves", "citation-intent", "polarity")

_FOLDER = Path(__file__).parent.parent / "ready_made"


def ready_texts(name: str) -> tuple[str, str]:
    """The scheme's file and its guideline."""
    if name not in READY_MADE:
        hint = nearest(name, list(READY_MADE))
        raise NotFoundError(f"There is no ready-made scheme “{name}”. {hint}")
    scheme, guideline = (_FOLDER / f"{name}.{ending}" for ending in ("toml", "md"))
    return scheme.read_text("utf-8"), guideline.read_text("utf-8")


@cache
def ready_scheme(name: str) -> Scheme:
    return parse_scheme(name, ready_texts(name)[0])
