"""The guesses of one training, packed for estimates. None came from a model that saw its paper."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.domain.paper import id_number
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.results.units import Floats, Numbers

_Guessed = Iterable[tuple[int, str, Sequence[Guess]]]
_GUESSES = np.dtype(
    [("paper", "<i4"), ("unit", "<i4"), ("labels", "<i2", 2), ("chances", "<f2", 2)]
)


def pack_guesses(scheme: Scheme, guesses: _Guessed) -> bytes:
    """Each is a paper's row id, a unit's id, and its one or two best guesses.

    Where a unit may have several labels, they are a guess for each label, with a chance of its own.
    """
    rows = _every_chance(scheme, guesses) if scheme.multiple else _best_two(scheme, guesses)
    file = BytesIO()
    np.savez(file, labels=np.array(list(scheme.by_id)), guesses=rows)
    return file.getvalue()


def _every_chance(scheme: Scheme, guesses: _Guessed) -> NDArray[Any]:
    def chances(given: Sequence[Guess]) -> list[float]:
        own = {name: x.confidence for x in reversed(given) for name in scheme.split(x.label)}
        return [own.get(name, 0.0) for name in scheme.names]

    record = [("paper", "<i4"), ("unit", "<i4"), ("every", "<f2", (len(scheme.names),))]
    return np.array([(paper, id_number(x), chances(own)) for paper, x, own in guesses], record)


def _best_two(scheme: Scheme, guesses: _Guessed) -> NDArray[Any]:
    codes = {name: code for code, name in enumerate(scheme.names)}
    rows = [
        (paper, id_number(unit), (codes[a.label], codes[b.label]), (a.confidence, b.confidence))
        for paper, unit, best in guesses
        for a, b in [(best[0], best[-1])]
    ]
    return np.array(rows, _GUESSES)


def unpack_chances(packed: bytes, scheme: Scheme, paper: Numbers, unit: Numbers) -> Floats | None:
    """(units, labels), for units given by their paper's row id and the number in their own id.

    The labels after the best two share what is left. A unit that came after the training has even
    chances. There are none if the scheme's labels have changed since.
    """
    with np.load(BytesIO(packed)) as stored:
        ids, guesses = stored["labels"].tolist(), stored["guesses"]
    was_multiple = "every" in guesses.dtype.names
    if set(ids) != set(scheme.by_id) or was_multiple != scheme.multiple or not len(guesses):
        return None
    known, wanted = addresses(guesses["paper"], guesses["unit"]), addresses(paper, unit)
    order = np.argsort(known, kind="stable")
    nearest = order[np.searchsorted(known, wanted, sorter=order).clip(max=len(known) - 1)]
    rows = np.flatnonzero(known[nearest] == wanted)
    found = guesses[nearest[rows]]
    chances = np.full((len(wanted), len(ids)), 1 / len(ids))
    if scheme.multiple:
        chances[rows] = found["every"]
    else:
        best = found["chances"].astype(float)
        chances[rows] = ((1 - best.sum(axis=1)) / max(len(ids) - 2, 1)).clip(0)[:, None]
        chances[rows[:, None], found["labels"]] = best
    return chances[:, [ids.index(each) for each in scheme.by_id]]


def addresses(paper: Numbers, number: Numbers) -> Numbers:
    """One number for each pair."""
    return paper.astype(np.int64) << 32 | number
