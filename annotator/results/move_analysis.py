"""Which papers' moves can be counted, in all and by group, and what they show in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from annotator.domain.errors import UserError
from annotator.domain.wording import counted, listed
from annotator.results.frequencies import ALL, NEARLY_ALL
from annotator.results.groups import PAPER, SECTION, divide
from annotator.results.moves import END, GAP, START, Moves, Steps
from annotator.results.units import Numbers, Units
from annotator.results.wording import (
    FEW_PAPERS,
    Caveat,
    cited,
    group_caveats,
    label_caveats,
    label_key,
    remedy_for,
)

Status = Literal["obligatory", "conventional", "optional", "present", "absent"]

# With this share of its sentences settled, a paper counts as wholly labelled.
WHOLE = 0.95
_MOST_NAMED = 6
_NO_MOVES = {GAP: "…", START: "(start)", END: "(end)"}


@dataclass(frozen=True)
class Thresholds:
    """The least percentage of papers that must have a label."""

    obligatory: int = 100
    conventional: int = 60

    def __post_init__(self) -> None:
        if not 1 <= self.conventional <= self.obligatory <= 100:
            raise UserError(
                "The thresholds are percentages from 1 to 100, and that for conventional cannot "
                "be above that for obligatory. They stay as they were."
            )

    def status(self, having: int, papers: int) -> Status:
        """One paper shows no convention, so there a label is only present or absent."""
        if not having or papers == 1:
            return "present" if having else "absent"
        if 100 * having >= self.obligatory * papers:
            return "obligatory"
        return "conventional" if 100 * having >= self.conventional * papers else "optional"


class MoveAnalysis:
    """Groups are worked out when asked for, by their index in `groups.names`; None is all."""

    def __init__(self, units: Units, by: str, thresholds: Thresholds) -> None:
        self.units, self.thresholds = units, thresholds
        self.noun = "step" if units.are_steps else "move"  # what a run of one label is called
        self.groups = divide(units, by)
        if self.groups.column == PAPER:  # the strips show that
            self.groups = divide(units, "")
        settled = units.label >= 0
        sizes = np.bincount(units.paper, minlength=len(units.papers))
        done = np.bincount(units.paper[settled], minlength=len(units.papers))
        # A sample leaves only the shortest papers whole, and those are not typical.
        self.only_sampled = units.sample is not None and done.sum() < NEARLY_ALL * sizes.sum()
        whole = (done >= WHOLE * sizes - 1e-9) & (not self.only_sampled)
        self.papers, self.with_gaps = int(whole.sum()), int((whole & (done < sizes)).sum())
        self._members = np.flatnonzero(whole[units.paper])
        self._found: dict[int | None, Moves] = {}

    @cached_property
    def counted_groups(self) -> list[int]:
        """Those that have a paper whose moves count."""
        return np.flatnonzero(np.bincount(self._group)).tolist() if self.groups.column else []

    def moves(self, group: int | None = None) -> Moves:
        if group not in self._found:
            members = self._members if group is None else self._by_group[group]
            self._found[group] = Moves(self.units, members)
        return self._found[group]

    def group_name(self, group: int | None) -> str:
        return ALL if group is None else self.groups.names[group]

    def paper_groups(self) -> dict[int, int]:
        """Each counted paper's group, unless the groups are parts of papers."""
        if self.groups.column in ("", SECTION):
            return {}
        firsts = np.searchsorted(self.units.sections.paper, papers := self.moves().papers)
        return dict(zip(papers.tolist(), self.groups.of_section[firsts].tolist(), strict=True))

    def statuses(self, group: int | None = None) -> list[Status]:
        """One for each label."""
        moves = self.moves(group)
        return [self.thresholds.status(each.papers, len(moves.papers)) for each in moves.labels]

    def name(self, step: int) -> str:
        return _NO_MOVES.get(step) or self.units.names[step]

    def in_words(self, steps: Steps) -> str:
        """As in “AIM → OWN … OWN”, where the dots are a gap."""
        return " → ".join(map(self.name, steps)).replace("→ …", "…").replace("… →", "…")

    @property
    def obstacle(self) -> str:
        """Why no moves can be shown. Empty when they can."""
        if self.only_sampled:
            return (
                "Moves cannot be shown from a sample. A move is a run of neighbouring sentences, "
                "so it takes wholly labelled papers, and a sample's sentences are scattered."
            )
        return "" if self.papers else "Moves need wholly labelled papers, and there is none yet."

    @property
    def overlap(self) -> str:
        """How moves are made of several labels. Empty for a scheme that takes one."""
        return self.units.multiple * (
            f"A sentence may have several labels. A {self.noun} is a run of sentences that have a "
            f"label, so {self.noun}s may overlap. They follow one another in the order in which "
            "they begin, and those that begin in the same sentence in the scheme's order."
        )

    @property
    def file_note(self) -> str:
        """What travels with every file."""
        basis = (
            f"Of papers in which at least {WHOLE:.0%} of the sentences in scope"
            f"{cited(self.units)} have a final label."
        )
        limits = (each.text for each in self.all_caveats)
        return " ".join(filter(None, [basis, self.overlap, *limits, label_key(self.units)]))

    @cached_property
    def all_caveats(self) -> list[Caveat]:
        """With those that hold for any result: for the page and every file."""
        return [*label_caveats(self.units), *self.caveats(), *group_caveats(self.groups)]

    def answer(self, group: int | None = None) -> str:
        if self.obstacle:
            return self.obstacle
        moves, clauses = self.moves(group), []
        for status in get_args(Status):
            pairs = zip(self.units.names, self.statuses(group), strict=True)
            if names := [name for name, each in pairs if each == status]:
                clauses.append(
                    f"{self._named(names)} {'is' if len(names) == 1 else 'are'} {status}"
                )
        where = "" if group is None else f" ({self.group_name(group)})"
        said = f"In {counted(len(moves.papers), 'paper')}{where}, {'; '.join(clauses)}."
        if group is None and len(self.counted_groups) > 1:
            said += f" {self._differences()}"
        first, second = [*moves.structures(2), None, None][:2]
        if first and first.papers > (second.papers if second else 1):
            order = self.in_words(first.steps[1:-1])
            said += f" The commonest structure is {order}, in {counted(first.papers, 'paper')}."
        return said

    def caveats(self) -> Iterator[Caveat]:
        if self.papers and (others := len(self.units.papers) - self.papers):
            text = f"{counted(others, 'paper')} in which more than {1 - WHOLE:.0%} of the sentences"
            yield Caveat(
                remedy_for(self.units.label), f"This leaves out {text} have no final label."
            )
        if self.with_gaps:
            yield Caveat(
                "gaps",
                f"In {counted(self.with_gaps, 'paper')}, a few sentences have no final label. "
                f"Such a gap ends a {self.noun}, and may hide one.",
            )

    def _named(self, labels: list[str]) -> str:
        return listed(labels) if len(labels) <= _MOST_NAMED else counted(len(labels), self.noun)

    def _differences(self) -> str:
        sizes = {group: len(self.moves(group).papers) for group in self.counted_groups}
        if len(compared := [group for group, size in sizes.items() if size > 1]) < 2:
            return f"There are too few papers to compare by {self.groups.heading}."
        by_label = zip(*map(self.statuses, compared), strict=True)
        pairs = zip(self.units.names, by_label, strict=True)
        if not (names := [name for name, statuses in pairs if len(set(statuses)) > 1]):
            return f"No {self.noun}'s status differs by {self.groups.heading}."
        fewest = min(sizes[group] for group in compared)
        doubt = f" With only {fewest} papers in a group, that may be chance."
        said = f"The status of {self._named(names)} differs by {self.groups.heading}."
        return said + doubt * (fewest < FEW_PAPERS)

    @cached_property
    def _group(self) -> Numbers:
        return self.groups.of_section[self.units.section[self._members]]

    @cached_property
    def _by_group(self) -> list[Numbers]:
        order = np.argsort(self._group, kind="stable")
        return np.split(self._members[order], np.cumsum(np.bincount(self._group)))
