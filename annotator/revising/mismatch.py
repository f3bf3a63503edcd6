"""Saying why a file makes a second paper beside the one that has its id, and which rows differ."""

from annotator.domain.document import Document
from annotator.domain.matching import same_units
from annotator.domain.paper import Paper, Unit
from annotator.domain.places import is_excerpt
from annotator.domain.revision import common_start
from annotator.domain.wording import first_few
from annotator.revising.joining import contradictions

_QUOTED = 3  # sentences
_LISTED = 10  # further rows
_AROUND = 30  # characters on either side of a difference
_SEARCHED = 50  # sentences for which the nearest stored one is looked for


def mismatch(document: Document, stored: Paper) -> str | None:
    """None when the two have nothing in common but the id."""
    incoming = document.paper
    matches = same_units(incoming, stored)
    lacking = [unit for unit in incoming.sentences if unit.id not in matches]
    if document.exported and is_excerpt(stored):  # sentences that it only adds are no obstacle
        clashing = set(contradictions(stored, document))
        lacking = [unit for unit in incoming.sentences if unit.id in clashing] or lacking
    taken = set(matches.values())
    free = [unit.text for unit in stored.sentences if unit.id not in taken]
    near = {x.id: text for x in lacking[:_SEARCHED] if (text := _nearest(x.text, free))}
    if not lacking or not (matches or near):
        return None
    lacking.sort(key=lambda unit: unit.id not in near)
    said = [
        f"{stored.id} has only some of these sentences, so they make a second paper, and labels "
        "on the two are not compared."
    ]
    for unit in lacking[:_QUOTED]:
        name = _name(document, unit).capitalize()
        if unit.text.split() == near.get(unit.id, "").split():
            said.append(f"{name} has other spaces or line breaks than the paper.")
        elif unit.id in near:
            ours, theirs = _differing(unit.text, near[unit.id])
            said.append(f"{name} has “{ours}” where the paper has “{theirs}”.")
        else:
            fault = "has other ids or references there" if unit.id in matches else "is not in it"
            said.append(f"{name} (“{_piece(unit.text, 0, _AROUND)}”) {fault}.")
    if more := [_name(document, unit) for unit in lacking[_QUOTED:]]:
        said.append(f"Likewise {first_few(more, _LISTED)}.")
    if len(near) == len(lacking):
        said.append("To make one paper, give the words exactly as the paper has them.")
    else:
        said.append("To make one paper, first import the whole paper, or one table with all rows.")
    return " ".join(said)


def _name(document: Document, unit: Unit) -> str:
    return f"row {document.rows[unit.id]}" if document.rows else f"sentence {unit.id}"


def _common_ends(one: str, other: str) -> tuple[int, int]:
    """How many characters the two share at the start, and then at the end."""
    head = common_start(one, other)
    return head, common_start(reversed(one[head:]), reversed(other[head:]))


def _nearest(text: str, others: list[str]) -> str | None:
    """The one with the same words, or else that shares over half of it at the start and end."""
    words = text.split()
    if respaced := next((x for x in others if x != text and x.split() == words), None):
        return respaced
    best = max(others, key=lambda other: sum(_common_ends(text, other)), default="")
    return best if best != text and 2 * sum(_common_ends(text, best)) > len(text) else None


def _differing(one: str, other: str) -> list[str]:
    head, tail = _common_ends(one, other)
    return [_piece(each, head, min(len(each) - tail, head + _AROUND)) for each in (one, other)]


def _piece(text: str, start: int, end: int) -> str:
    start, end = max(start - _AROUND, 0), end + _AROUND
    return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))
