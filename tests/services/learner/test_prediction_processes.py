import pickle
from concurrent.futures import Future
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import UserError
from annotator.exporters.paper_ids import PaperIds
from annotator.exporters.predicted import pack_lines
from annotator.importers.limits import Limits
from annotator.importers.streaming import stream
from annotator.services.learner.prediction_processes import Labellers, finished, in_order
from annotator.system.file_names import free_name


def test_later_jobs_go_on_behind_a_slow_one_but_never_too_many():
    futures, running = [Future() for _ in range(20)], []

    def jobs():
        for number, future in enumerate(futures):
            running.append(sum(not each.done() for each in futures[: number + 1]))
            yield number, future
        futures[0].set_result(0)
        futures[-1].set_result(0)

    def width():  # it is asked before any wait, which is when a job ends here
        started = [each for each in futures[1 : len(running)] if not each.done()]
        if len(started) == 2:
            started[0].set_result(0)
        return 3

    assert [number for number, _ in in_order(jobs(), width)] == list(range(20))
    assert max(running) == 3


def test_jobs_are_taken_only_as_results_are_used():
    jobs = ((number, finished(number)) for number in range(1_000))
    assert next(in_order(jobs, lambda: 3))[0] == 0
    assert next(jobs)[0] == 1


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["a", "A", "a-2", "a-3", "a-2-2", "ß", "SS", "1", "01"])))
def test_ids_are_told_apart_as_files_are(wanted):
    taken = set()
    with closing(PaperIds()) as ids:
        assert [ids.take(each) for each in wanted] == [free_name(each, taken) for each in wanted]


def test_models_that_cannot_be_loaded_are_not_the_papers_fault(tmp_path):
    (tmp_path / "a.txt").write_text("Owls hoot.", "utf-8")
    (loaded,) = stream([tmp_path], Limits())
    with (
        closing(Labellers(pickle.dumps([])[:-1])) as labellers,
        pytest.raises(UserError, match="models could not be loaded"),
    ):
        labellers.label(pack_lines, loaded)
