"""What `serve` costs at rest, after a day's work, and how soon it takes up work again.

python -m benchmarks.idle [--quick]
"""

import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from annotator.services.accounts.tokens import new_api_token
from annotator.services.admin.demo import VISITOR, create_demo
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.learner.training_runs import last_quality
from annotator.services.study.assignments import list_assignments
from benchmarks.commands import resident_megabytes
from benchmarks.harness import command_line, show
from tests.support.labellers import Client
from tests.support.servers import Server, wait_for

_PAGES = (
    "/",
    "/dashboard",
    "/papers",
    "/plan",
    "/people",
    "/agreement",
    "/model",
    "/exports",
    "/results",
)


def _cpu_seconds(server: Server) -> float:
    """With that of children that have ended."""
    total, parent = 0.0, psutil.Process(server.process.pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _has_trained(project: Project) -> bool:
    with project.database.read() as session:
        return all(last_quality(session, scheme) for scheme in ("zones", "citations"))


def _seconds_until_a_job_starts(project: Project, client: Client) -> float:
    began = time.perf_counter()
    client.connection.request(
        "GET", "/agreement?scheme=zones&since=2000-01-01", headers=client.headers
    )
    reply = client.connection.getresponse()
    reply.read()
    job_id = int(reply.headers["Location"].rpartition("/")[2])
    wait_for(lambda: jobs.get_job(project, job_id).state != "waiting", every=0.01)
    return time.perf_counter() - began


def main() -> None:
    measured = 15 if command_line(__doc__, "measure the CPU for 15 seconds, not 120").quick else 120
    with TemporaryDirectory() as folder, closing(create_demo(Path(folder))[0]) as project:
        token, work = new_api_token(project, VISITOR), list_assignments(project)[0]
        with Server(project.folder, echo=False) as server:
            with closing(Client(server.port, token)) as client:
                for page in (*_PAGES, f"/desk/{work.id}"):
                    assert client.ask(page)[0] < 400, page
            print("Waiting for the first trainings, and then for two idle minutes.", flush=True)
            wait_for(lambda: _has_trained(project), 300, every=1)
            time.sleep(120)
            memory = resident_megabytes(psutil.Process(server.process.pid))
            show(
                "Memory with its children, after two idle minutes",
                f"{memory:.0f} MB",
                "170 MB",
                memory <= 170,
            )
            before = _cpu_seconds(server)
            time.sleep(measured)
            share = 100 * (_cpu_seconds(server) - before) / measured
            show("CPU at rest, of one core", f"{share:.2f}%", "0.5%", share <= 0.5)
            with closing(Client(server.port, token)) as client:
                began = time.perf_counter()
                assert "guesses" in client.ask(f"/api/v1/assignments/{work.id}/suggestions")[1]
                show(
                    "A paper's stored suggestions, after the rest",
                    f"{(time.perf_counter() - began) * 1000:.0f} ms",
                )
                wait = _seconds_until_a_job_starts(project, client)
                show("A job starts, after the rest", f"{wait:.2f} s", "1 s", wait <= 1)
                used = sum(server.child("runner").cpu_times()[:2])
                show("  processor time of the job runner until then", f"{used:.2f} s")


if __name__ == "__main__":
    main()
