"""Choosing what a simulated study labels: a scope, and a sample of it."""

import json
from collections import Counter

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from annotator.services.study.scope import drop_sample
from tests.simulation.model import KINDS, Gold
from tests.simulation.papers import HEADINGS
from tests.simulation.state import State, pick, some
from tests.support.studies import run

schemes = st.sampled_from(list(KINDS))
_DISCIPLINES = ("Biology", "History")


class ScopeSteps(State):
    def corpus(self, scheme):
        return [Gold(key, scheme) for key in self.model.included("corpus")]

    def disciplines(self):
        return sorted(
            {self.model.papers[x].discipline for x in self.model.included("corpus")} - {""}
        )

    @precondition(lambda self: self.model.included())
    @rule(data=st.data())
    def type_disciplines(self, data):
        """Papers may thereby enter or leave a scope, or change their group in a sample."""
        papers = {key: self.model.papers[key] for key in some(data, self.model.included())}
        typed = [pick(data, _DISCIPLINES) for _ in papers]
        form = {"paper": [*papers], "was": [x.discipline for x in papers.values()], "value": typed}
        self.site.post("/metadata/cells?column=discipline", data=form)
        for paper, value in zip(papers.values(), typed, strict=True):
            paper.discipline = value

    @rule(data=st.data(), scheme=schemes, heading=st.sampled_from([*HEADINGS, None]))
    def set_the_scope(self, data, scheme, heading):
        model, discipline = self.model, pick(data, [None, *self.disciplines()])
        before = model.scopes.get(scheme), model.disciplines.get(scheme)
        model.scopes[scheme], model.disciplines[scheme] = heading, discipline
        units = sum(len(model.in_scope(where)) for where in self.corpus(scheme))
        choice = ["--section", heading] * bool(heading)
        choice += ["--metadata", f"discipline={discipline}"] * bool(discipline)
        refused = bool(choice and not units)
        options = ["--scheme", scheme, *(choice or ["--all"]), "--json"]
        said = run(self.site.project, "scope", *options, status=refused)
        if refused:
            model.scopes[scheme], model.disciplines[scheme] = before
        else:
            assert json.loads(said.stdout)["units"] == units

    @rule(scheme=schemes, more=st.integers(1, 6))
    def draw_or_grow_a_sample(self, scheme, more):
        model = self.model
        if scheme in model.sampled_by_discipline:
            self.drop_the_sample(scheme)
        population = {x for where in self.corpus(scheme) for x in model.in_scope(where).values()}
        before = model.drawn.get(scheme, set()) & population
        size = max(len(before), model.sample_sizes.get(scheme, 0)) + more
        refused = size > len(population)
        options = ["--scheme", scheme, "--size", size, "--json"]
        said = run(self.site.project, "sample", *options, status=refused)
        if not refused:
            model.sample_sizes[scheme] = size
            drawn = {*json.loads(said.stdout)["units"]}
            assert before <= drawn <= population
            # The parts of a split sentence are drawn together.
            assert len(drawn) == size or (len(drawn) > size and model.retired)

    @precondition(disciplines)
    @rule(scheme=schemes, size=st.integers(1, 4))
    def draw_from_each_discipline(self, scheme, size):
        """One that has too few is taken whole."""
        model = self.model
        self.drop_the_sample(scheme)
        group_of = {
            unit: model.papers[where.paper].discipline
            for where in self.corpus(scheme)
            for unit in model.in_scope(where).values()
        }
        sizes = Counter(group_of.values())
        refused = size > max(sizes.values(), default=0)
        options = ["--scheme", scheme, "--size", size, "--by", "discipline", "--json"]
        said = run(self.site.project, "sample", *options, status=refused)
        if not refused:
            model.sample_sizes[scheme] = size
            model.sampled_by_discipline.add(scheme)
            drawn = Counter(group_of[unit] for unit in json.loads(said.stdout)["units"])
            least = Counter({group: min(units, size) for group, units in sizes.items()})
            assert drawn == least or (drawn > least and model.retired)

    @rule(scheme=schemes)
    def drop_the_sample(self, scheme):
        drop_sample(self.site.project, scheme)
        self.model.sample_sizes.pop(scheme, None)
        self.model.sampled_by_discipline.discard(scheme)
