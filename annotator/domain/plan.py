"""A study's plan, and the random draws that follow from its seed."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_SHARE = 0.2
SMALLEST_SAMPLE = 10  # where there are twice as many papers
LONE_REPEATS = 5


class Plan(BaseModel):
    """Who labels what, and how much of it blind. Every default is a sound study."""

    model_config = ConfigDict(frozen=True)

    seed: int | None = Field(default=None, ge=0, lt=10**9)  # recorded at the first draw
    teams: dict[str, tuple[int, ...]] | None = None  # user ids by scheme; None until chosen
    per_paper: int = Field(default=1, ge=1, le=20)
    sample_share: float | None = Field(default=None, ge=0, le=1)
    sample_people: int = Field(default=3, ge=2, le=20)
    assisted: bool = True  # whether papers outside the sample have suggestions
    check_share: float = Field(default=0.1, ge=0, le=1)
    repeat_papers: int | None = Field(default=None, ge=0, le=1000)
    repeat_days: int = Field(default=42, ge=0, le=730)
    pass_mark: float | None = Field(default=None, gt=0, le=1)
    pilot_only: bool = False  # the corpus waits while the guideline is being developed
    started_at: datetime | None = None

    def settings(self) -> dict[str, Any]:
        """What a lead chooses, in a form that can be compared."""
        teams = {name: sorted(team) for name, team in (self.teams or {}).items() if team}
        return self.model_dump(exclude={"started_at"}) | {"teams": teams}

    def with_edits(self, before: "Plan", after: "Plan") -> "Plan":
        """This plan, changed as `before` was changed into `after`."""
        old, new, own = before.settings(), after.settings(), self.settings()
        edits = {name: value for name, value in new.items() if value != old[name]}
        edits["teams"] = {}
        for scheme in own["teams"] | new["teams"]:
            was, wanted, now = (set(each["teams"].get(scheme, ())) for each in (old, new, own))
            edits["teams"][scheme] = tuple(sorted(now - (was - wanted) | (wanted - was)))
        if self.started_at:
            edits.pop("seed", None)
        return self.model_copy(update=edits)

    def with_shared_teams(self, joined: Iterable[Sequence[str]]) -> "Plan":
        """Whoever is in the team of one of a group of joined schemes is in that of each."""
        if self.teams is None:
            return self
        teams = dict(self.teams)
        for group in joined:
            team = tuple(dict.fromkeys(x for name in group for x in self.teams.get(name, ())))
            teams |= dict.fromkeys(group, team)
        return self.model_copy(update={"teams": teams})

    def sample_size(self, papers: int) -> int:
        """The first paper is never drawn, so that a newcomer's first try has suggestions."""
        size = share_of(papers, DEFAULT_SHARE if self.sample_share is None else self.sample_share)
        if self.sample_share is None and papers >= 2 * SMALLEST_SAMPLE:
            size = max(size, SMALLEST_SAMPLE)
        return max(min(size, papers - 1), 0)

    def repeats(self, team_size: int) -> int:
        """Papers that each person labels twice. Stability is all that one person can measure."""
        if self.repeat_papers is not None:
            return self.repeat_papers
        return LONE_REPEATS if team_size == 1 else 0

    def drawn(self, purpose: str, keys: Iterable[str]) -> list[str]:
        """The keys in a random order that the seed fixes, and that other keys do not disturb."""
        return sorted(
            keys, key=lambda key: hashlib.sha256(f"{self.seed}:{purpose}:{key}".encode()).digest()
        )


def share_of(count: int, share: float) -> int:
    """Rounded up, though not for the error of floats: 15 × 0.2 is a little over 3."""
    return math.ceil(round(count * share, 6))
