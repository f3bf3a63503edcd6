"""What a study should hold, worked out from what people did, with none of the product's code.

Three things are observed and not predicted: whom the plan gives a paper, which papers and units are
drawn, and the ids of units. A unit is known by its text, and a label by its id in the scheme.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.simulation.papers import Manuscript

KINDS = {"zones": "sentences", "citations": "citations", "hedging": "sentences"}
JOINABLE = ("zones", "hedging")
NEEDS_NO_EVIDENCE = {"aim", "own", "other", "basis", "neut", "hedged", "boosted", "plain"}


@dataclass
class Paper:
    number: int
    manuscript: Manuscript
    units: dict[str, dict[str, str]] = field(default_factory=dict)  # by scheme, each text's id
    purpose: str = "corpus"
    in_sample: bool = False
    excluded: bool = False
    discipline: str = ""
    hidden: set[str] = field(default_factory=set)  # the headings of excluded sections
    pages: dict[str, int] = field(default_factory=dict)  # each word's, while it is a PDF


@dataclass(frozen=True)
class Work:
    """An assignment."""

    id: int
    person: str
    paper: str
    scheme: str
    round: int
    kind: str
    state: str
    blind: bool
    waived: bool
    replaced: bool

    @property
    def held(self):
        return self.state == "open" or (self.state == "handed_in" and not self.replaced)


@dataclass(frozen=True)
class Gold:
    """Owns the lead's decisions, as an assignment owns a person's labels."""

    paper: str
    scheme: str


@dataclass(frozen=True)
class Label:
    id: str  # of several labels, their sorted ids with semicolons between them
    evidence: bool = True

    @property
    def complete(self):
        return self.evidence or {*self.id.split(";")} <= NEEDS_NO_EVIDENCE


@dataclass
class Retired:
    """A sentence that was mended away, with the labels that still wait for review."""

    paper: str
    id: str
    successors: list[str]  # texts
    labels: dict  # by owner
    outdated: dict = field(default_factory=dict)  # by owner, the successors labelled since


@dataclass
class Model:
    papers: dict[str, Paper] = field(default_factory=dict)
    work: dict[int, Work] = field(default_factory=dict)
    # By owner, which is an assignment's id or a `Gold`, and then by the unit's text.
    labels: dict = field(default_factory=lambda: defaultdict(dict))
    unsure: set = field(default_factory=set)  # assignments' ids and texts
    from_queue: set = field(default_factory=set)  # likewise
    retired: list[Retired] = field(default_factory=list)
    parked: dict = field(default_factory=dict)  # a `Label` by assignment's and unit's id
    questions: list[int] = field(default_factory=list)  # the assignment of each open one
    answers: list[tuple[str, str]] = field(default_factory=list)  # who was told what
    people: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    names: dict[str, dict[str, str]] = field(default_factory=dict)  # by scheme and label's id
    several: set[str] = field(default_factory=set)  # the schemes that give a unit several labels
    joined: tuple[str, ...] = ()  # the schemes that are asked in one pass
    versions: Counter = field(default_factory=lambda: Counter(KINDS.keys()))
    heirs: dict[str, str] = field(default_factory=dict)
    planned: set[str] = field(default_factory=set)  # the schemes that have a team
    started: bool = False
    pass_mark: bool = False
    passed: set[int] = field(default_factory=set)
    given_out: set[Gold] = field(default_factory=set)
    accepted_gaps: dict[Gold, int] = field(default_factory=dict)
    scopes: dict[str, str | None] = field(default_factory=dict)  # the heading that a scheme takes
    disciplines: dict[str, str | None] = field(default_factory=dict)  # likewise
    sample_sizes: dict[str, int] = field(default_factory=dict)  # of the schemes that have a sample
    sampled_by_discipline: set[str] = field(default_factory=set)
    drawn: dict[str, set[str]] = field(default_factory=dict)  # units' ids, by scheme
    predictions: dict = field(default_factory=dict)  # by scheme and name, a `Label` by unit's id
    showing: dict[str, str] = field(default_factory=dict)  # the named model that a scheme shows

    @property
    def present(self):
        return sorted(self.people - self.removed)

    def included(self, *purposes):
        return [
            key
            for key, paper in self.papers.items()
            if not paper.excluded and (paper.purpose in purposes or not purposes)
        ]

    def works(self, papers=None, **where):
        """On papers that are not excluded, unless others are named."""
        papers = self.included() if papers is None else papers
        return [
            each
            for each in self.work.values()
            if each.paper in papers and all(getattr(each, k) == v for k, v in where.items())
        ]

    def is_latest(self, work):
        same = self.works([work.paper], person=work.person, scheme=work.scheme)
        return work.round == max(each.round for each in same)

    def units(self, where):
        """`where` is a `Work` or a `Gold`."""
        return self.papers[where.paper].units[where.scheme]

    def current(self, where):
        """The labels on units that the paper has now."""
        owned = self.labels[where.id if isinstance(where, Work) else where]
        return {text: label for text, label in owned.items() if text in self.units(where)}

    def in_scope(self, where):
        heading, paper = self.scopes.get(where.scheme), self.papers[where.paper]
        if self.disciplines.get(where.scheme) not in (None, paper.discipline):
            return {}
        inside = paper.manuscript.sections[heading] if heading else None
        units = self.units(where).items()
        return {x: unit for x, unit in units if inside is None or any(x in s for s in inside)}

    def is_sampled(self, where):
        return where.scheme in self.sample_sizes and self.papers[where.paper].purpose == "corpus"

    def wanted(self, where):
        """The units that an assignment asks for."""
        drawn = self.drawn[where.scheme] if self.is_sampled(where) else None
        return {
            x: unit for x, unit in self.in_scope(where).items() if drawn is None or unit in drawn
        }

    def asked_with(self, work):
        """The assignments of its pass, itself among them, unless practice holds one back."""

        def standing(each):
            joins = each.scheme in self.joined and each.kind == "paper" and self.is_latest(each)
            return joins and (self.in_scope(each), self.wanted(each), self.is_sampled(each))

        alike = self.works([work.paper], person=work.person, round=work.round, state=work.state)
        return [x for x in alike if x == work or (standing(x) and standing(x) == standing(work))]

    def share_teams(self):
        if self.planned & {*self.joined}:
            self.planned |= {*self.joined}

    def is_emptied(self, where):
        return bool(self.units(where) or self.is_sampled(where)) and not self.wanted(where)

    def shown(self, where):
        """The labels that the scope does not hide."""
        return {x: label for x, label in self.current(where).items() if x in self.in_scope(where)}

    def unlabelled(self, work):
        return len(self.wanted(work).keys() - self.current(work).keys())

    def heir(self, label):
        ids = {*label.id.split(";")}
        while ids & self.heirs.keys():
            ids = {self.heirs.get(each, each) for each in ids}
        return Label(";".join(sorted(ids)), label.evidence)

    def name(self, scheme, value):
        return "; ".join(name for id, name in self.names[scheme].items() if id in value.split(";"))

    def put(self, owner, text, label):
        self.labels[owner][text] = self.heir(label)
        for old in self.retired:
            if owner in old.labels and text in old.successors:
                old.outdated.setdefault(owner, set()).add(text)

    def merge(self, scheme, old, heir):
        self.heirs[old] = heir
        del self.names[scheme][old]
        waiting = [self.parked, *(each.labels for each in self.retired)]
        for owned in [*self.labels.values(), *self.predictions.values(), *waiting]:
            owned.update({key: self.heir(label) for key, label in owned.items()})

    def retire(self, paper, unit, text, successors):
        taken = {owner: each.pop(text) for owner, each in self.labels.items() if text in each}
        self.unsure = {each for each in self.unsure if each[1] != text}
        for old in self.retired:
            if text in old.successors:
                old.successors = [each for each in old.successors if each != text] + successors
                for since in old.outdated.values():
                    since.update(successors * (text in since))
        self.retired.append(Retired(paper, unit, list(successors), taken))

    def blind_papers(self, person):
        blind = self.works(self.papers, person=person, blind=True, state="open", waived=False)
        return {each.paper for each in blind if not self.is_emptied(each)}

    def votes(self, paper, scheme, without=()):
        """Each unit's first-round labels, by person."""
        votes = defaultdict(dict)
        for work in self.works([paper], scheme=scheme, round=1):
            if work.person not in without and work.kind != "practice":
                for text, label in self.shown(work).items():
                    votes[text][work.person] = label.id
        return votes

    def gold(self, scheme, without=()):
        """In the corpus: the label of each settled unit, and how many are disputed or bare."""
        settled, disputed, bare = {}, 0, 0
        for paper in self.included("corpus"):
            where, votes = Gold(paper, scheme), self.votes(paper, scheme, without)
            decided = self.current(where)
            for text in self.in_scope(where):
                said = {decided[text].id} if text in decided else set(votes[text].values())
                disputed += len(said) > 1
                bare += not said and text in self.wanted(where)
                if len(said) == 1:
                    settled[paper, text] = said.pop()
        return settled, disputed, bare

    def practice_answers(self, where):
        """One annotator's label is an answer only once the lead has given the paper out."""
        answers = {
            text: next(iter(said.values()))
            for text, said in self.votes(where.paper, where.scheme).items()
            if len(set(said.values())) == 1
            if len(said) > 1 or "lead" in said or where in self.given_out
        }
        return answers | {text: label.id for text, label in self.shown(where).items()}

    def bare_units(self, where):
        labelled = self.votes(where.paper, where.scheme).keys() | self.current(where).keys()
        return self.wanted(where).keys() - labelled

    def gaps(self):
        """How many labels are missing where work was handed in short, or nobody has the paper."""
        gaps = {}
        for where in (
            Gold(x, scheme) for x in self.included("corpus", "pilot") for scheme in KINDS
        ):
            given = self.works([where.paper], scheme=where.scheme, kind="paper", round=1)
            if held := [each for each in given if each.held]:
                gaps[where] = sum(self.unlabelled(x) for x in held if x.state == "handed_in")
            elif given or (self.started and where.scheme in self.planned):
                gaps[where] = len(self.bare_units(where))
        return {where: missing for where, missing in gaps.items() if missing}

    def open_to(self, person, scheme):
        """The ids of the units that the queue may offer this person."""
        found = set()
        for paper in set(self.included("corpus")) - self.blind_papers(person):
            where = Gold(paper, scheme)
            theirs = self.works([paper], person=person, scheme=scheme)
            if self.papers[paper].in_sample or any(each.state != "open" for each in theirs):
                continue
            taken = {*self.current(where)}
            for work in self.works([paper], scheme=scheme):
                taken |= self.current(work).keys()
            for work in theirs:  # a queue label without its evidence comes again, whoever has one
                for text, label in self.current(work).items():
                    queued = work.kind == "queue" or (work.id, text) in self.from_queue
                    taken -= {text} if queued and not label.complete else set()
                taken |= {text for owner, text in self.unsure if owner == work.id}
            taken |= {*(self.wanted(where) if self.is_sampled(where) else ())}
            found |= {unit for text, unit in self.in_scope(where).items() if text not in taken}
        return found
