"""A random sample of a scope's units.

Each unit has a permanent lot, and the sample is the units whose lots are lowest. It therefore stays
a simple random sample of each stratum when it grows, when papers arrive and when the scope changes.
"""

import hashlib
import math
from collections.abc import Iterable, Mapping
from statistics import NormalDist

from pydantic import BaseModel, ConfigDict

from annotator.domain.paper import id_number, unit_id
from annotator.domain.scope import comparable, paper_value


class UnitSample(BaseModel):
    model_config = ConfigDict(frozen=True)

    seed: int
    size: int  # as asked for: in each stratum that has so many
    by: str = ""  # the column whose values are the strata
    thresholds: dict[str, float]  # the highest lot that is drawn, by stratum

    def stratum(self, year: int | None, metadata: Mapping[str, str]) -> str:
        return self._as_drawn(paper_value(self.by, year, metadata)) if self.by else ""

    def threshold(self, stratum: str) -> float:
        """A stratum that came after the draw is sampled as densely as any."""
        return self.thresholds.get(self._as_drawn(stratum), max(self.thresholds.values()))

    def _as_drawn(self, value: str) -> str:
        """Values that differ only in letter case are one stratum."""
        if value in self.thresholds:
            return value
        return next((x for x in self.thresholds if comparable(x) == comparable(value)), value)


def lots(
    seed: int, paper: str, units: Iterable[str], successors: Mapping[str, Iterable[str]]
) -> dict[str, float]:
    """Each unit's lot, from 0 to 1. A mended unit has that of its oldest predecessor.

    `successors` says which units replaced each retired one.
    """
    before: dict[str, str] = {}
    for old in sorted(successors, key=id_number):
        for new in successors[old]:
            if id_number(old) < id_number(new):  # an undone mend leads back to an older unit
                before.setdefault(new, before.get(old, old))
    return {unit: _lot(seed, unit_id(paper, before.get(unit, unit))) for unit in units}


def margin(strata: Iterable[tuple[int, int]]) -> float:
    """Half the width of a share's 95% interval at its widest, which is where the share is a half.

    Each stratum is its number of units, and how many of them are drawn.
    """
    sizes = list(strata)
    total = sum(units for units, _ in sizes)
    variance = sum(
        (units / total) ** 2 * 0.25 / max(drawn, 1) * (units - drawn) / max(units - 1, 1)
        for units, drawn in sizes
    )
    return min(NormalDist().inv_cdf(0.975) * math.sqrt(variance), 0.5)


def _lot(seed: int, unit: str) -> float:
    digest = hashlib.sha256(f"{seed}:unit:{unit}".encode()).digest()
    return int.from_bytes(digest[:6], "big") / 2**48
