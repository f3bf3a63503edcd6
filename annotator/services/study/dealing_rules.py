"""Drawing the reliability sample, and dealing papers to people by a plan."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from annotator.domain.plan import Plan, share_of

Part = Literal["plain", "sample", "pilot", "practice"]


@dataclass(frozen=True, slots=True)
class Stock:
    """A paper to deal."""

    id: int
    family: str  # shared by likely duplicates, which share their blindness
    sizes: Mapping[str, int]  # its units in each scheme in which it needs labels
    part: Part = "plain"
    outside: frozenset[str] = frozenset()  # the schemes whose scope or sample takes none of it


@dataclass(frozen=True, slots=True)
class Work:
    """One person's first round on a whole paper in one scheme."""

    person: int
    paper: int
    scheme: str
    blind: bool
    # Units still to label. It only evens out the shares, so a saved label makes no deal stale.
    left: int = field(compare=False)
    check: bool = False
    movable: bool = True  # dealt by the plan, and never opened
    counts: bool = True  # False once it was taken from the person unfinished


def draw_sample(
    plan: Plan, families: Sequence[str], drawn: Collection[str], spent: Collection[str]
) -> set[str]:
    """The sample of `families`, which are in order of arrival. What is `drawn` stays.

    `spent` families have been labelled or assigned with suggestions, and so cannot be drawn.
    """
    sample = {family for family in families if family in drawn}
    free = (family for family in families[1:] if family not in sample and family not in spent)
    lacking = max(plan.sample_size(len(families)) - len(sample), 0)
    return sample | set(plan.drawn("sample", free)[:lacking])


def deal(
    plan: Plan,
    papers: Sequence[Stock],
    held: Iterable[Work],
    seen: Collection[tuple[int, str]] = (),
    leads: Collection[int] = (),
    joined: Iterable[Sequence[str]] = (),
) -> list[Work]:
    """All first rounds as they should be. `held` work stays wherever the plan allows it.

    `seen` holds each person and family on which they can no longer be blind. Whoever has a paper
    in one of a group of `joined` schemes gets it in the others too, where it needs somebody.
    """
    table = _Table(plan, papers, seen, leads, joined)
    table.keep(held)
    groups: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for scheme, team in table.teams.items():
        groups[team].append(scheme)
    # Work that few can do goes first, then the largest, so that the rest can even things out.
    for _, schemes in sorted(groups.items(), key=lambda group: len(group[0])):
        checks = {scheme: table.checks_lacking(scheme) for scheme in schemes}
        for paper in sorted(papers, key=lambda each: (each.part == "plain", -_size(each, schemes))):
            for scheme in schemes:
                table.fill(paper, scheme, schemes)
            for scheme in schemes:
                if paper.id in checks[scheme]:
                    table.check(paper, scheme, schemes)
    return [work for works in table.work.values() for work in works]


def _size(paper: Stock, schemes: Iterable[str]) -> int:
    return sum(paper.sizes.get(scheme, 0) for scheme in schemes)


class _Table:
    """The work dealt so far."""

    def __init__(
        self,
        plan: Plan,
        papers: Sequence[Stock],
        seen: Collection[tuple[int, str]],
        leads: Collection[int],
        joined: Iterable[Sequence[str]],
    ) -> None:
        self.plan, self.seen, self.leads = plan, seen, leads
        self.joined = {name: group for group in joined for name in group}
        self.papers = {paper.id: paper for paper in papers}
        self.teams = {name: tuple(sorted(team)) for name, team in (plan.teams or {}).items()}
        self.work: dict[tuple[int, str], list[Work]] = defaultdict(list)
        self.left: Counter[int] = Counter()
        self.total: Counter[int] = Counter()
        self.blind: set[tuple[int, str]] = set()
        self.assisted: set[tuple[int, str]] = set()

    def keep(self, held: Iterable[Work]) -> None:
        in_order = sorted(held, key=lambda each: each.check)
        fixed = [work for work in in_order if not work.movable]
        for work in fixed:
            self._add(work)
        for work in fixed:
            paper = self.papers.get(work.paper)
            # Someone who has seen others' labels since then would not be blind in the rest.
            if (
                paper
                and work.counts
                and not (work.blind and (work.person, paper.family) in self.seen)
            ):
                self._add_joined(paper, work)
        for work in (each for each in in_order if each.movable):
            paper = self.papers.get(work.paper)
            if paper and work.person in self._free(paper, work.scheme):
                if work.check and self._can_check(paper, work.scheme):
                    self._give(paper, work)
                elif self._lacking(paper, work.scheme, work.person):
                    self._give(paper, replace(work, blind=self._is_blind(paper), check=False))

    def fill(self, paper: Stock, scheme: str, siblings: Sequence[str]) -> None:
        if self._is_full(paper, scheme):
            return
        for person in self._in_turn(paper, scheme, siblings, self._is_blind(paper)):
            if self._lacking(paper, scheme, person):
                blind = self._is_blind(paper)
                self._give(paper, Work(person, paper.id, scheme, blind, paper.sizes[scheme]))
                if self._is_full(paper, scheme):
                    return

    def checks_lacking(self, scheme: str) -> set[int]:
        """The assisted papers to draw, beyond those that already have their blind check."""
        plain = [each for each in self.papers.values() if each.part == "plain"]
        plain = [
            each for each in plain if each.sizes.get(scheme) and self._is_assisted(each, scheme)
        ]
        free: dict[str, int] = {}
        lacking = share_of(len(plain), self.plan.check_share)
        for paper in plain:
            if not self._can_check(paper, scheme):
                lacking -= 1
            elif self._has_spare_checker(paper, scheme):
                free[paper.family] = paper.id
        return {free[family] for family in self.plan.drawn("check", free)[: max(lacking, 0)]}

    def check(self, paper: Stock, scheme: str, siblings: Sequence[str]) -> None:
        if any(work.check for work in self._counted(paper, scheme)):  # by a joined scheme
            return
        able = self._checkers(paper, scheme)
        for person in self._in_turn(paper, scheme, siblings, blind=True):
            if person in able:
                size = paper.sizes[scheme]
                self._give(paper, Work(person, paper.id, scheme, True, size, check=True))
                return

    def _give(self, paper: Stock, work: Work) -> None:
        self._add(work)
        self._add_joined(paper, work)

    def _add_joined(self, paper: Stock, work: Work) -> None:
        """The same person, as blind, in each joined scheme that has room for them."""
        for scheme in self.joined.get(work.scheme, ()):
            if work.person in self._free(paper, scheme) and (
                self._can_check(paper, scheme)
                if work.check
                else self._lacking(paper, scheme, work.person)
            ):
                self._add(replace(work, scheme=scheme, left=paper.sizes[scheme], movable=True))

    def _add(self, work: Work) -> None:
        self.work[work.paper, work.scheme].append(work)
        if work.counts and (paper := self.papers.get(work.paper)):
            (self.blind if work.blind else self.assisted).add((work.person, paper.family))
            if paper.part != "practice":
                self.left[work.person] += work.left
                self.total[work.person] += paper.sizes.get(work.scheme, 0)

    def _counted(self, paper: Stock, scheme: str) -> list[Work]:
        return [work for work in self.work[paper.id, scheme] if work.counts]

    def _free(self, paper: Stock, scheme: str) -> list[int]:
        """Those of the team who never had this paper."""
        taken = {work.person for work in self.work[paper.id, scheme]}
        team = self.teams.get(scheme, ()) if paper.sizes.get(scheme) else ()
        return [person for person in team if person not in taken]

    def _in_turn(
        self, paper: Stock, scheme: str, siblings: Sequence[str], blind: bool
    ) -> list[int]:
        """One person reads a paper for all schemes, unless that would mix blind and assisted."""
        readers = {each.person for name in siblings for each in self._counted(paper, name)}

        def turn(person: int) -> tuple[bool, bool, int, int]:
            on_it = (person, paper.family)
            clash = self._sighted(person, paper) if blind else on_it in self.blind
            return clash, person not in readers, self.left[person], self.total[person]

        return sorted(self._free(paper, scheme), key=turn)

    def _sighted(self, person: int, paper: Stock) -> bool:
        return (person, paper.family) in self.seen or (person, paper.family) in self.assisted

    def _is_blind(self, paper: Stock) -> bool:
        return paper.part != "plain" or not self.plan.assisted

    def _is_assisted(self, paper: Stock, scheme: str) -> bool:
        """Whether somebody has it with suggestions, or is about to get it so."""
        has = any(not work.blind for work in self._counted(paper, scheme))
        return has or (self.plan.assisted and self._vacancies(paper, scheme) > 0)

    def _vacancies(self, paper: Stock, scheme: str) -> int:
        filled = sum(not work.check for work in self._counted(paper, scheme))
        return max(self.plan.per_paper - filled, 0)

    def _lacking(self, paper: Stock, scheme: str, person: int) -> bool:
        """Whether the paper needs this person."""
        if paper.part == "practice":
            return person not in self.leads
        if paper.part == "pilot" or self._vacancies(paper, scheme):
            return True
        return self._lacks_blind(paper, scheme) and (person, paper.family) not in self.seen

    def _lacks_blind(self, paper: Stock, scheme: str) -> bool:
        blind = (work.blind for work in self._counted(paper, scheme))
        return paper.part == "sample" and sum(blind) < self.plan.sample_people

    def _is_full(self, paper: Stock, scheme: str) -> bool:
        """Whether the paper needs nobody more."""
        for_all = paper.part in ("practice", "pilot")
        return not (for_all or self._vacancies(paper, scheme) or self._lacks_blind(paper, scheme))

    def _can_check(self, paper: Stock, scheme: str) -> bool:
        unchecked = not any(work.blind for work in self._counted(paper, scheme))
        return paper.part == "plain" and unchecked and self._is_assisted(paper, scheme)

    def _has_spare_checker(self, paper: Stock, scheme: str) -> bool:
        """Vacancies go first to those who read it with suggestions in another scheme."""
        readers = sum((each, paper.family) in self.assisted for each in self._free(paper, scheme))
        return len(self._checkers(paper, scheme)) > max(self._vacancies(paper, scheme) - readers, 0)

    def _checkers(self, paper: Stock, scheme: str) -> list[int]:
        return [person for person in self._free(paper, scheme) if not self._sighted(person, paper)]


def places(
    plan: Plan, papers: Sequence[Stock], begun: Collection[int], blind: Collection[int]
) -> dict[int, float]:
    """Where each of one person's papers stands in their list, as a number below 1.

    Practice and pilot papers lead. Then the blind papers are spread evenly among the others, in
    the same order for everyone, so that agreement can be measured early and is not that of
    beginners alone.
    """
    lots = {key: n for n, key in enumerate(plan.drawn("order", {each.family for each in papers}))}
    strands: dict[str, list[Stock]] = defaultdict(list)
    for paper in papers:
        check = paper.part == "plain" and paper.id in blind and plan.assisted
        strands["check" if check else paper.part].append(paper)
    found = {}
    for name, strand in strands.items():
        mixed = name in ("sample", "check")
        strand.sort(key=lambda each: (each.id not in begun, lots[each.family] * mixed, each.id))
        start = {"practice": -2, "pilot": -1}.get(name, 0)
        for number, paper in enumerate(strand):
            found[paper.id] = start + (number + mixed / 2) / len(strand)
    return found
