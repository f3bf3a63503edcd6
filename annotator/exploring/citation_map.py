"""A paper among the works that it cites and the papers that cite it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotator.domain.paper import Paper, Reference
from annotator.exploring.counts import Count, count_sources
from annotator.exploring.meanings import STANCES, Stance
from annotator.exploring.mentions import Mention, most_characteristic
from annotator.exploring.works import itself, short_name


@dataclass(frozen=True)
class Link:
    """All that one paper says about one work. The most characteristic mention is the first."""

    citing: str  # the paper's id
    other: Reference  # the far end: the cited work, or the citing paper
    mentions: tuple[Mention, ...]

    @property
    def name(self) -> str:
        return short_name(self.other)

    @property
    def numbered_name(self) -> str:
        """With the number by which the quoted sentence cites it, in a style that has numbers."""
        return f"[{self.other.label}] {self.name}" if self.other.label.isdigit() else self.name

    @property
    def best(self) -> Mention:
        return self.mentions[0]

    @property
    def stance(self) -> Stance:
        return self.best.stance

    @property
    def is_self(self) -> bool:
        return any(each.is_self for each in self.mentions)


@dataclass(frozen=True)
class CitationMap:
    paper: Reference
    cites: tuple[Link, ...]
    cited_by: tuple[Link, ...]
    uncited: int  # references with no citation in the text
    unresolved: int  # citations with no reference

    @property
    def links(self) -> tuple[Link, ...]:
        return self.cited_by + self.cites

    @property
    def cites_by_stance(self) -> dict[Stance, Count]:
        return count_stances(self.cites)


def count_stances(links: Sequence[Link]) -> dict[Stance, Count]:
    """Links with neither label nor guess are in no count."""
    return {
        stance: count_sources(each.best.source for each in links if each.stance == stance)
        for stance in STANCES
    }


def link(citing: str, other: Reference, mentions: Iterable[Mention]) -> Link:
    return Link(citing, other, tuple(most_characteristic(mentions)))


def importance(each: Link) -> tuple[bool, int, int, float]:
    """Sorts the links that matter most to the front."""
    sureness = each.best.basis.confidence if each.best.basis else 0
    return each.stance == "neutral", each.best.doubt, -len(each.mentions), -sureness


def citation_map(
    paper: Paper, mentions: Sequence[Mention], cited_by: Iterable[Link] = ()
) -> CitationMap:
    by_reference = defaultdict(list)
    for mention in mentions:
        by_reference[mention.reference].append(mention)
    cites = [link(paper.id, paper.references_by_id[id], each) for id, each in by_reference.items()]
    return CitationMap(
        itself(paper),
        _in_order(cites),
        _in_order(cited_by),
        uncited=len(paper.references) - len(cites),
        unresolved=len(paper.citations) - len(mentions),
    )


def _in_order(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda each: (STANCES.index(each.stance), importance(each))))
