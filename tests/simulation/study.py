"""A simulated study: leads and annotators act in any order, and every step is checked."""

from functools import partial

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule, run_state_machine_as_test

from tests.simulation import checks
from tests.simulation.annotator_steps import AnnotatorSteps
from tests.simulation.lead_steps import LeadSteps
from tests.simulation.model_steps import ModelSteps
from tests.simulation.paper_steps import PaperSteps
from tests.simulation.scope_steps import ScopeSteps
from tests.simulation.table_steps import TableSteps


class Study(AnnotatorSteps, PaperSteps, LeadSteps, ScopeSteps, ModelSteps, TableSteps):
    def __init__(self, template, wanted, several):
        super().__init__(template)
        self.checks = wanted
        if several:
            self.allow_several_zones()
            self.join_or_part_schemes()

    @rule(name=st.sampled_from(["ann", "bob"]))
    def publish_without(self, name):
        for check in (checks.export_counts, checks.data_card_counts):
            if check in self.checks and any(map(self.model.shown, self.model.works(person=name))):
                check(self.site, self.model, without=[name])

    @invariant()
    def all_is_as_the_model_says(self):
        self.observe()
        for check in self.checks:
            check(self.site, self.model)


def simulate(template, number, studies, steps, wanted=checks.CHECKS, shrink=False, several=False):
    """Run studies from the seed `number`. A failure prints the steps that led to it.

    With `several`, a sentence may have several zones from the start, and hedging is asked too.
    """
    run_state_machine_as_test(
        seed(number)(partial(Study, template, wanted, several)),
        settings=settings(
            max_examples=studies,
            stateful_step_count=steps,
            deadline=None,
            database=None,
            phases=[Phase.generate] + [Phase.shrink] * shrink,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )
