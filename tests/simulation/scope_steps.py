"""Choosing what a simulated study labels: a scope, and a sample of it."""

import json

from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotator.services.study.scope import drop_sample
from tests.simulation.model import KINDS, Gold
from tests.simulation.papers import HEADINGS
from tests.simulation.state import State
from tests.support.studies import run

schemes = st.sampled_from(list(KINDS))


class ScopeSteps(State):
    def corpus(self, scheme):
        return [Gold(key, scheme) for key in self.model.included("corpus")]

    @rule(scheme=schemes, heading=st.sampled_from([*HEADINGS, None]))
    def set_the_scope(self, scheme, heading):
        before, self.model.scopes[scheme] = self.model.scopes.get(scheme), heading
        units = sum(len(self.model.in_scope(where)) for where in self.corpus(scheme))
        choice = ["--section", heading] if heading else ["--all"]
        refused = bool(heading and not units)
        said = run(
            self.site.project, "scope", "--scheme", scheme, *choice, "--json", status=refused
        )
        if refused:
            self.model.scopes[scheme] = before
        else:
            assert json.loads(said.stdout)["units"] == units

    @rule(scheme=schemes, more=st.integers(1, 6))
    def draw_or_grow_a_sample(self, scheme, more):
        model = self.model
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

    @rule(scheme=schemes)
    def drop_the_sample(self, scheme):
        drop_sample(self.site.project, scheme)
        self.model.sample_sizes.pop(scheme, None)
