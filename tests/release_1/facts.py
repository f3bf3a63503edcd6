"""What a version offers, as short facts by subject, and which of release 1's no longer hold."""

import json
import re
from pathlib import Path

OFFERED = Path(__file__).parent / "offered"
REQUIRES = "requires "  # such a fact may go, but a subject of release 1 may not gain one

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}
# Keys that are a study's data: labels, which begin with a capital, and the ids of units.
_DATA = re.compile(r"[A-Z].*|(.+/)?[sc]\d+|\d+")


def recorded(name):
    return json.loads((OFFERED / f"{name}.json").read_text("utf-8"))


def breaks(then, now):
    """A line for each thing that a program written against `then` would miss in `now`."""
    found = []
    for subject, facts in then.items():
        if subject not in now:
            found.append(f"{subject}: gone")
            continue
        present = set(now[subject])
        # A key that was null or empty may have any value.
        present |= {fact[: end.start()] for fact in present for end in re.finditer(r"[.\[:]", fact)}
        found += [
            f"{subject}: lost {fact}"
            for fact in facts
            if fact not in present and not fact.startswith(REQUIRES)
        ]
        found += [
            f"{subject}: {fact}"
            for fact in now[subject]
            if fact.startswith(REQUIRES) and fact not in facts
        ]
    return found


def shape(value):
    """The keys of a JSON value with their types, such as `hits[].item: string`."""
    return sorted(set(_paths(value, "")))


def _paths(value, path):
    if isinstance(value, dict) and value:
        for key, each in value.items():
            yield from _paths(each, f"{path}.{'*' if _DATA.fullmatch(key) else key}".lstrip("."))
    elif isinstance(value, list | tuple) and value:
        for each in value:
            yield from _paths(each, f"{path}[]")
    elif type(value) in _TYPES:
        yield f"{path}: {_TYPES[type(value)]}"
    elif path:
        yield path
