"""`predict --cluster`, on a real scheduler and two workers, each a process on loopback."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client

from annotator.domain.errors import UserError
from annotator.importers.limits import Limits
from annotator.services.admin.project_folder import open_project
from annotator.services.learner.prediction_cluster import predict_on_cluster
from tests.support.exporters.studies import read_rows
from tests.support.importers.files import write, zipped
from tests.support.importers.shards import record, shard
from tests.support.label_sets import add_scheme
from tests.support.studies import run

TEXT = "# On {0}\n\nIn this paper we propose a way to count {0}. We use Okafor (2019).\n"
FAILURES = "__finished/failures.csv"
_QUIET = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(role, *words):
    line = [sys.executable, "-m", f"distributed.cli.dask_{role}", *map(str, words), *_QUIET]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(line, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder, self.workers = stack, folder, []
        file = folder / "scheduler.json"
        self.scheduler = stack.enter_context(
            dask("scheduler", "--port", 0, "--scheduler-file", file)
        )
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self):
        words = ("--nthreads", 1, "--no-nanny", "--local-directory", self._folder)
        self.workers.append(self._stack.enter_context(dask("worker", self.address, *words)))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        started = Cluster(stack, tmp_path_factory.mktemp("dask"))
        started.add_worker()
        started.add_worker()
        with Client(started.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield started


@pytest.fixture(scope="module")
def project(empty_folder, tmp_path_factory):
    """Its sentences take several labels."""
    folder = shutil.copytree(empty_folder, tmp_path_factory.mktemp("cluster") / "project")
    with closing(open_project(folder)) as opened:
        add_scheme(opened)
        yield opened


SCHEMES = ("moves", "citations")


def predict(project, *words, status=0):
    options = [word for name in SCHEMES for word in ("--scheme", name)]
    return run(project, "predict", *words, *options, status=status)


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    """Three ids come twice, and only the last paper has a DOI."""
    records = [*map(record, range(1, 25)), record(25, text=""), record(3, doi="10.1/x")]
    files = {
        "a/owls.md": TEXT.format("owls"),
        "a/bad.pdf": "not a PDF",
        "b.zip": zipped({f"{name}.md": TEXT.format(name) for name in ("Owls", "tits", "wrens")}),
        "c.csv": "document,text\ntits,We follow Lee (1999).\nlarks,Larks sing.\n",
        "d.jsonl.gz": gzip.compress(shard(records[:5]) + b"{broken\n" + shard(records[5:])),
    }
    return write(tmp_path_factory.mktemp("inputs") / "papers", files)


@pytest.fixture(scope="module")
def local(project, papers):
    predict(project, papers, "-o", path := papers.parent / "local.jsonl", "--jobs", 1, status=1)
    return read_rows(path)


@pytest.fixture(scope="module")
def whole(project, papers, cluster):
    """A finished run that lost a worker after its first part, and what it said."""
    said, failures, folder = [], [], papers.parent / "whole"

    def kill_one(done, _total):
        if done == 6:
            said.append(sorted(each.name for each in folder.glob("*.parquet")))
            cluster.workers[0].kill()

    words = (project, [papers], SCHEMES, cluster.address, folder, Limits())
    outcome = predict_on_cluster(*words, kill_one, failures.append, said.append)
    return folder, outcome, said, [each.name for each in failures]


@pytest.fixture
def parts(whole, tmp_path):
    return shutil.copytree(whole[0], tmp_path / "parts")


def rows_in(folder):
    return pq.read_table(folder).to_pylist()


def states(folder):
    return {x.name: (x.stat().st_mtime_ns, x.read_bytes()) for x in folder.glob("*.parquet")}


def test_the_rows_are_those_of_a_local_run_though_a_worker_is_lost(whole, local):
    folder, outcome, said, failures = whole
    assert said == [["part-000000.parquet"]]
    assert repr(rows_in(folder)) == repr(local)
    documents = list(dict.fromkeys(row["document"] for row in local))
    assert documents[:6] == ["owls", "Owls-2", "tits", "wrens", "tits-2", "larks"]
    assert (documents[-1], local[-1]["doi"], local[0]["doi"]) == ("3-2", "10.1/x", "")
    assert (outcome.labelled, outcome.failures, outcome.textless) == (30, 2, 1)
    assert failures == ["papers/a/bad.pdf", "papers/d.jsonl.gz, record 6"]
    assert list(pd.read_csv(folder / FAILURES)["file"]) == failures


def test_pandas_and_datasets_read_the_folder(whole, local, datasets, tmp_path):
    assert list(pd.read_parquet(whole[0])["item"]) == [row["item"] for row in local]
    loaded = datasets.load_dataset("parquet", data_dir=whole[0], cache_dir=tmp_path / "cache")
    assert loaded["train"].to_list() == local


def test_a_rerun_makes_only_the_missing_parts(project, papers, cluster, parts, local):
    for name in ("part-000000.parquet", "part-000003.parquet", FAILURES):
        (parts / name).unlink()
    before = states(parts)
    said = predict(project, papers, "--cluster", cluster.address, "-o", parts, status=1).stderr
    assert "Labelled 30 files, 24 of them before an interruption; 2 could not be read" in said
    assert "record 6: it is not valid JSON" in said
    assert before.items() < states(parts).items()
    assert (rows_in(parts), (parts / FAILURES).exists()) == (local, True)
    with Client(cluster.address, set_as_default=False) as client:
        left = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "annotator" not in str(left)


@pytest.mark.parametrize("change", ["model", "changed", "added", "fewer", "damaged", "foreign"])
def test_a_rerun_never_mixes(project, papers, cluster, parts, tmp_path, change):
    (parts / "part-000000.parquet").unlink()
    inputs, cause = shutil.copytree(papers, tmp_path / "papers"), "made from other inputs"
    words = ["predict", inputs, "--cluster", cluster.address, "-o", parts, "--scheme", "moves"]
    if change == "model":
        cause = "predictions of another model"
    elif change == "changed":
        write(inputs, {"c.csv": "document,text\ntits,Tits sing.\n"})
    elif change == "added":
        write(inputs, {"e.md": TEXT})
    elif change == "fewer":
        (inputs / "d.jsonl.gz").unlink()
    elif change == "damaged":
        write(parts, {"part-000001.parquet": "PAR1"})
        cause = "part-000001.parquet is damaged"
    else:
        write(parts, {"mine.parquet": "PAR1"})
        cause = "such as mine.parquet"
    before = states(parts)
    words += ["--scheme", "citations"] * (change != "model")
    assert cause in run(project, *words, status=1).stderr
    assert states(parts) == before


def test_a_paper_that_takes_too_long_is_named_and_the_rest_are_done(
    project, cluster, tmp_path, datasets
):
    endless = "document,text\n" + "".join(f"p{n},We follow Lee (1999).\n" for n in range(400_000))
    files = {"a.csv": endless, "z.md": TEXT} | {f"b{n}.pdf": "" for n in range(4)}
    words = ("--cluster", cluster.address, "-o", tmp_path / "out", "--time-limit", 3)
    said = predict(project, write(tmp_path / "in", files), *words, status=1).stderr
    assert "in/a.csv: reading it took longer than the limit of 3 seconds" in said
    assert pq.read_table(tmp_path / "out" / "part-000000.parquet").num_rows == 0
    assert set(pd.read_parquet(tmp_path / "out")["document"]) == {"z"}
    loaded = datasets.load_dataset("parquet", data_dir=tmp_path / "out", cache_dir=tmp_path / "c")
    assert set(loaded["train"]["document"]) == {"z"}


def test_a_run_waits_for_workers_and_ends_with_its_scheduler(project, papers, tmp_path):
    with ExitStack() as stack:
        empty, said = Cluster(stack, tmp_path), []

        def lose_scheduler(notice):
            said.append(notice)
            empty.scheduler.terminate()

        words = (project, [papers], SCHEMES, empty.address, tmp_path / "out", Limits())
        with pytest.raises(UserError, match="scheduler was lost"):
            predict_on_cluster(*words, print, print, lose_scheduler)
    assert said == ["The scheduler has no workers. Waiting for one."]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--format", "csv"), "no other format"),
        (("-o", "out.jsonl"), "no other format"),
        (("--json",), "no other format"),
        (("--jobs", 2), "take the place of --jobs"),
        (("--cluster", " "), "needs the scheduler's address"),
    ],
)
def test_options_that_a_cluster_cannot_obey_are_refused(project, papers, cluster, words, cause):
    assert cause in predict(project, papers, "--cluster", cluster.address, *words, status=2).stderr


def test_mistyped_paths_are_refused(project, papers, cluster):
    words = ("--cluster", cluster.address)
    assert "no such file" in predict(project, papers / "x", *words, status=1).stderr
    said = predict(project, papers, *words, "-o", papers / "out", status=1).stderr
    assert "among the files to label" in said


def test_without_the_extra_it_says_what_to_install(project, papers, cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    said = predict(project, papers, "--cluster", cluster.address, status=1).stderr
    assert 'pip install ".[cluster]"' in said
