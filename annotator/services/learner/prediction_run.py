"""Labelling many files in child processes, so that an interrupted run can be taken up again.

Each file's result is kept in the project's data folder until the run ends, under a hash of the file
and the models. A file or a model that has changed since is therefore never taken for done.
"""

import faulthandler
import hashlib
import pickle
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from threadpoolctl import threadpool_limits

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress
from annotator.domain.paper import Paper
from annotator.domain.suggestion import Guess
from annotator.exporters.corpus import Corpus, Part, metadata_keys
from annotator.exporters.predicted import predicted_part
from annotator.exporters.registry import free_name
from annotator.importers.batch import map_paths
from annotator.importers.finding import Found
from annotator.importers.reading import parse
from annotator.importers.registry import Format
from annotator.importers.source import Source
from annotator.learning.features import extract
from annotator.learning.training import Model
from annotator.services.core.project import Project
from annotator.services.learner.prediction import best_guesses, chosen_schemes
from annotator.services.learner.stored_models import load_model_with_version

_KEPT_SECONDS = 30 * 86_400  # of a run that nobody took up again
_LINE = TypeAdapter(tuple[Paper, dict[str, Guess]])


class _Done(NamedTuple):
    key: str
    lines: bytes | None  # one a paper; None when an earlier run has done it


@dataclass
class Run:
    folder: Path
    models: list[Model]
    keys: list[str] = field(default_factory=list)  # of the files that were read, in order
    resumed: int = 0
    failures: int = 0

    def _papers(self) -> Iterator[tuple[Paper, dict[str, Guess]]]:
        for key in self.keys:
            with (self.folder / key).open("rb") as lines:
                yield from map(_LINE.validate_json, lines)

    def parts(self) -> Iterator[Part]:
        """Papers that share an id are told apart by a suffix, as in a project."""
        taken: set[str] = set()
        for paper, guesses in self._papers():
            yield predicted_part(replace(paper, id=free_name(paper.id, taken)), guesses)

    def corpus(self) -> Corpus:
        metadata = metadata_keys(paper.metadata for paper, _ in self._papers())
        schemes = tuple(model.scheme for model in self.models)
        return Corpus(schemes, "predicted", self.parts(), metadata)


@contextmanager
def predicting(
    project: Project,
    paths: Sequence[Path],
    schemes: Sequence[str],
    processes: int,
    on_progress: OnProgress,
    on_failure: Callable[[Reading], None],
) -> Iterator[Run]:
    """Gives the finished run to write out. Its results are kept unless that succeeds."""
    models, version = _models_with_version(project, schemes)
    name = _hash(*sorted(bytes(path.resolve()) for path in paths), repr(list(schemes)).encode())
    with _work_folder(project.data / "predicting" / name) as folder:
        (folder / "models").write_bytes(pickle.dumps(models))
        run, totals = Run(folder, models), list[int]()
        task = partial(_label_source, folder, version)
        results = map_paths(task, paths, processes=processes, on_total=totals.append)
        for done, result in enumerate(results, 1):
            if isinstance(result, Reading):
                run.failures += 1
                on_failure(result)
            else:
                _keep(run, result)
            on_progress(done, totals[0])
        yield run


def _keep(run: Run, done: _Done) -> None:
    if done.lines is None:
        run.resumed += 1
    else:
        (run.folder / "new").write_bytes(done.lines)
        (run.folder / "new").replace(run.folder / done.key)
    run.keys.append(done.key)


def _models_with_version(project: Project, schemes: Sequence[str]) -> tuple[list[Model], bytes]:
    chosen = chosen_schemes(project, schemes)
    models, versions = zip(*(load_model_with_version(project, e.name) for e in chosen), strict=True)
    return list(models), repr(list(versions)).encode()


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


@lru_cache(maxsize=1)
def _models_in(folder: Path) -> list[Model]:
    threadpool_limits(1)  # every core has a process of its own
    models: list[Model] = pickle.loads((folder / "models").read_bytes())
    return models


def _label_source(
    folder: Path, version: bytes, form: Format, source: Source, found: Found
) -> _Done:
    """Runs in a child process."""
    others = (each for name, data in source.companions.items() for each in (name.encode(), data))
    key = _hash(version, source.name.encode(), source.data, *others)
    if (folder / key).exists() and (folder / key).stat().st_size:
        return _Done(key, None)
    documents = parse(form, source, found.path.name)
    faulthandler.cancel_dump_traceback_later()  # the time limit is for reading, not for labelling
    lines = []
    for paper in (each.paper for each in documents):
        guesses = best_guesses(_models_in(folder), paper)
        extract.cache_clear()  # no paper comes twice, and memory is to stay flat
        lines.append(_LINE.dump_json((paper, guesses), exclude_defaults=True) + b"\n")
    return _Done(key, b"".join(lines))
