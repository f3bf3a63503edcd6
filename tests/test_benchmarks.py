import os
from importlib import reload

import benchmarks


def test_no_benchmark_fills_the_database_that_the_environment_names(monkeypatch):
    monkeypatch.setenv("ANNOTATOR_DATABASE_URL", "sqlite:///a-real-study.db")
    reload(benchmarks)  # as running any of its modules does
    assert "ANNOTATOR_DATABASE_URL" not in os.environ
