"""Stored suggestions, and which of them a person may see."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from annotator.domain.paper import unit_id
from annotator.domain.paper_json import evidence_json, label_json
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Suggestion
from annotator.storage.history import evidence_from
from annotator.storage.tables.learning import StoredSuggestions

_SUGGESTIONS = TypeAdapter(tuple[Suggestion, ...])
_KEY = ("paper_id", "scheme", "source")


def dump_suggestions(suggestions: Sequence[Suggestion]) -> str:
    unstored = {"__all__": {"each_label"}}
    return _SUGGESTIONS.dump_json(
        tuple(suggestions), exclude=unstored, exclude_defaults=True
    ).decode()


def store_suggestions(session: Session, columns: Mapping[str, Any]) -> None:
    replace = update(StoredSuggestions).filter_by(**{name: columns[name] for name in _KEY})
    if not session.connection().execute(replace, columns).rowcount:
        session.connection().execute(insert(StoredSuggestions), columns)


def load_suggestions(stored: StoredSuggestions) -> tuple[Suggestion, ...]:
    return _SUGGESTIONS.validate_json(stored.json)


def may_see(user_id: int, saw: Iterable[int | None]) -> bool:
    """Whether a person may get the guesses of a model that saw these owners' labels on a paper."""
    return set(saw) <= {user_id}


def suggestions_for(
    session: Session, user_id: int, paper_id: int, scheme: str
) -> StoredSuggestions | None:
    """The newest from a model that saw no gold and nobody else's labels on this paper.

    The caller answers for blindness.
    """
    stored = session.scalars(select(StoredSuggestions).filter_by(paper_id=paper_id, scheme=scheme))
    allowed = [each for each in stored if may_see(user_id, each.saw)]
    return max(allowed, key=lambda each: (each.training_id, each.source == "full"), default=None)


def suggestions_json(dumped: str, scheme: Scheme, paper: str) -> dict[str, Any]:
    """By unit id, in the API's shape."""
    return {
        unit_id(paper, each["unit"]): _guesses_json(scheme, each["guesses"])
        | ({"shown_by": each["shown_by"]} if "shown_by" in each else {})
        | {
            "after": {
                label: _guesses_json(scheme, guesses)
                for label, guesses in each.get("after", {}).items()
            },
            "reasons": each.get("reasons", {}),
            "evidence": {
                label: evidence_json(evidence_from(span), paper)
                for label, span in each.get("evidence", {}).items()
            },
        }
        for each in json.loads(dumped)
    }


def _guesses_json(scheme: Scheme, guesses: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    first, *others = (
        label_json(scheme, guess["label"])
        | {"confidence": guess["confidence"] and round(guess["confidence"], 3)}
        for guess in guesses
    )
    return first | {"second": others[0] if others else None}
