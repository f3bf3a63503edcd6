"""Labelling many files on this computer, so that an interrupted run can be taken up again.

Each file's result is kept in the project's data folder until the run ends, under a hash of the file
and the models. A file or a model that has changed since is therefore never taken for done.
"""

import hashlib
import pickle
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress
from annotator.exporters.corpus import Corpus, Part
from annotator.exporters.paper_ids import PaperIds
from annotator.exporters.predicted import pack_lines, predicted_part, unpack_lines, unpack_metadata
from annotator.importers.limits import Limits
from annotator.importers.streaming import Loaded, rough_count, stream
from annotator.learning.training import Model
from annotator.services.core.project import Project
from annotator.services.learner.prediction import models_with_version
from annotator.services.learner.prediction_processes import Labellers, finished, in_order

_KEPT_SECONDS = 30 * 86_400  # of a run that nobody took up again


@dataclass
class Outcome:
    """It counts sources: files, and the records of shards."""

    models: list[Model]
    labelled: int = 0
    resumed: int = 0  # of those
    failures: int = 0
    textless: int = 0


@dataclass(kw_only=True)
class Run(Outcome):
    folder: Path
    keys: list[str] = field(default_factory=list)  # of the sources that were labelled, in order
    metadata: set[str] = field(default_factory=set)

    def parts(self) -> Iterator[Part]:
        with closing(PaperIds()) as ids:
            for key in self.keys:
                for paper, guesses in unpack_lines((self.folder / key).read_bytes()):
                    yield predicted_part(replace(paper, id=ids.take(paper.id)), guesses)

    def corpus(self) -> Corpus:
        schemes = tuple(model.scheme for model in self.models)
        return Corpus(schemes, "predicted", self.parts(), tuple(sorted(self.metadata)))

    def keep(self, key: str, lines: bytes | None) -> None:
        """`lines` is None where an earlier run has kept them."""
        if lines == b"":
            self.textless += 1
            return
        if lines is None:
            self.resumed += 1
            lines = (self.folder / key).read_bytes()
        else:
            (self.folder / "new").write_bytes(lines)
            (self.folder / "new").replace(self.folder / key)
        self.labelled += 1
        self.keys.append(key)
        self.metadata.update(unpack_metadata(lines))


@contextmanager
def predicting(
    project: Project,
    paths: Sequence[Path],
    schemes: Sequence[str],
    processes: int,
    on_progress: OnProgress,
    on_failure: Callable[[Reading], None],
    limits: Limits,
    columns: Mapping[str, str],
) -> Iterator[Run]:
    """Gives the finished run to write out. Its results are kept unless that succeeds."""
    models, version = models_with_version(project, schemes)
    name = _hash(*sorted(bytes(path.resolve()) for path in paths), repr(list(schemes)).encode())
    total = rough_count(paths)
    with _work_folder(project.data / "predicting" / name) as folder:
        with ExitStack() as stack:
            threads = stack.enter_context(ThreadPoolExecutor(processes))
            labellers = stack.enter_context(closing(Labellers(pickle.dumps(models))))
            sources = stack.enter_context(closing(stream(paths, limits, columns)))

            def start(each: Loaded | Reading) -> tuple[str, Future[bytes | Reading | None]]:
                if isinstance(each, Reading):
                    return "", finished(each)
                key = _hash(version.encode(), each.source.name.encode(), each.digest())
                if (folder / key).exists() and (folder / key).stat().st_size:
                    return key, finished(None)
                return key, threads.submit(labellers.label, pack_lines, each)

            run, jobs = Run(models, folder=folder), map(start, sources)
            for done, (key, job) in enumerate(in_order(jobs, lambda: 2 * processes), 1):
                if isinstance(result := job.result(), Reading):
                    run.failures += 1
                    on_failure(result)
                else:
                    run.keep(key, result)
                on_progress(done, total and max(done, total))
        yield run


@contextmanager
def _work_folder(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise UserError("These papers are being labelled already. Wait for that to end.") from None
    with lock:
        for other in folder.parent.iterdir():
            with suppress(OSError):
                if other != folder and time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(other)
        yield folder
    shutil.rmtree(folder)


def _hash(*pieces: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in pieces)).hexdigest()[
        :32
    ]
