"""A few short simulated studies. `python -m benchmarks.simulated_study` runs many long ones."""

import pytest

from tests.simulation.state import make_template
from tests.simulation.study import simulate


@pytest.mark.parametrize(("seed", "several"), [(1, False), (2, True)])
def test_a_study_stays_as_the_model_says(tmp_path, seed, several):
    simulate(make_template(tmp_path), seed, studies=2, steps=25, several=several)
