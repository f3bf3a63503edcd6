"""Labelling papers on a Dask cluster. This process reads the inputs and writes the parts."""

import hashlib
import pickle
import socket
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from cachetools import TTLCache, cached
from distributed import Client, KilledWorker

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress
from annotator.exporters.predicted_parts import PaperRows
from annotator.importers.limits import Limits
from annotator.importers.streaming import Loaded, stream
from annotator.services.core.project import Project
from annotator.services.learner.prediction import models_with_version
from annotator.services.learner.prediction_parts import Ticket, open_parts
from annotator.services.learner.prediction_processes import finished, in_order
from annotator.services.learner.prediction_run import Outcome
from annotator.services.learner.prediction_worker import ModelsPlugin, label_paper

_Job = Future[list[PaperRows] | Reading]
_A_THREAD = 3  # sources in flight, so that no worker waits for its next
_RETRIES = 3  # of a task that a worker refused, perhaps because it was shutting down
_KEPT = "The finished parts are kept, and the same command goes on from them."
_NEEDS = 'The scheduler and every worker need this version of Annotator, with ".[cluster]".'


def predict_on_cluster(
    project: Project,
    paths: Sequence[Path],
    schemes: Sequence[str],
    address: str,
    output: Path,
    limits: Limits,
    on_progress: OnProgress,
    on_failure: Callable[[Reading], None],
    on_notice: Callable[[str], None],
    columns: Mapping[str, str] | None = None,
) -> Outcome:
    """Writes the parts that the folder `output` lacks."""
    _check_paths(paths, output)
    with ExitStack() as stack:
        client = stack.enter_context(_connected(address))
        models, version = models_with_version(project, schemes)
        outcome = Outcome(models)
        parts = stack.enter_context(open_parts(output, version, outcome, on_progress, on_failure))
        if parts.has_gaps:
            with closing(stream(paths, limits, columns)) as sources:
                parts.check(sources)
        # Under this name, a rerun replaces what a killed run left on the scheduler.
        place = hashlib.sha256(socket.gethostname().encode() + bytes(output.resolve()))
        plugin = ModelsPlugin(f"annotator-{place.hexdigest()[:16]}", pickle.dumps(models))
        cluster = _Cluster(client, plugin, on_notice)
        stack.enter_context(cluster.with_models())
        pending = parts.pending(stack.enter_context(closing(stream(paths, limits, columns))))
        jobs = ((ticket, cluster.start(each)) for ticket, each in pending)
        for ticket, job in in_order(jobs, cached(TTLCache(1, 2))(cluster.width)):
            parts.add(ticket, cluster.result(ticket, job))
        parts.finish()
    return outcome


def _check_paths(paths: Sequence[Path], output: Path) -> None:
    for path in paths:
        if not path.exists():  # it would go into the parts as a failure, for good
            raise UserError(f"{path}: there is no such file or folder. Check the path.")
        if output.resolve().is_relative_to(path.resolve()):
            raise UserError(f"{output} is among the files to label. Name a folder outside {path}.")


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that "
            "`dask scheduler` prints, such as tcp://10.0.0.5:8786."
        ) from None
    # Dask advises against sending a large file with a task, but workers share no disk with us.
    with closing(client), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield client


class _Cluster:
    """Dask itself gives a lost worker's tasks to the others."""

    def __init__(
        self, client: Client, plugin: ModelsPlugin, on_notice: Callable[[str], None]
    ) -> None:
        self._client, self._plugin, self._on_notice = client, plugin, on_notice
        self._executor = client.get_executor(pure=False, retries=_RETRIES)
        self._had_workers = True

    @contextmanager
    def with_models(self) -> Iterator[None]:
        try:
            with self._explained():
                self._client.register_plugin(self._plugin)
            yield
        finally:
            if self._client.status == "running":
                with suppress(OSError, ValueError, KeyError):  # it is gone, or never arrived
                    self._client.unregister_worker_plugin(self._plugin.name)

    def width(self) -> int:
        with self._explained():
            threads: int = sum(self._client.nthreads().values())
        if self._had_workers and not threads:
            self._on_notice("The scheduler has no workers. Waiting for one.")
        self._had_workers = bool(threads)
        return _A_THREAD * max(threads, 1)

    def start(self, source: Loaded | Reading) -> _Job:
        if isinstance(source, Reading):
            return finished(source)
        with self._explained():
            job: _Job = self._executor.submit(label_paper, self._plugin.name, source)
        return job

    def result(self, ticket: Ticket, job: _Job) -> list[PaperRows] | Reading:
        with self._explained():
            try:
                return job.result()
            except KilledWorker:
                cause = "every worker that took it was lost. Label it without --cluster."
                return Reading(ticket.name, error=cause)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Dask raises here whatever was raised anywhere in the cluster."""
        try:
            yield
        except UserError as error:
            raise UserError(f"{error} {_KEPT}") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise UserError(f"The connection to the scheduler was lost. {_KEPT}") from None
            cause = f"{type(error).__name__}: {str(error)[:300]}"
            raise UserError(f"The cluster failed ({cause}). {_NEEDS} {_KEPT}") from None
