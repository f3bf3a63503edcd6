"""Which encoder a project uses, and how far the encoding of its papers has come.

The setting says what the lead wants, and the state what has been done about it. Trainings read only
the state, so that every server sees the same. Nothing here loads a learning library.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.extras import has_extra
from annotator.learning.encoder import Encoder
from annotator.services.core.config import read_config, write_setting
from annotator.services.core.project import Project
from annotator.storage.clock import time_since
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.papers import PaperRow

_STATE = "encoder"
_RETRY = timedelta(minutes=30)
_LONGEST_NAME = 500

TO_ENCODE = PaperRow.excluded.is_(None) & (PaperRow.sentences > 0)


@dataclass(frozen=True)
class EncoderState:
    name: str = ""
    version: str = ""  # empty until it has been loaded
    origin: str = ""  # `origin_stamp` when it was loaded
    rounds: int = 0  # counts the times that there were new vectors worth a training
    done: int = 0  # papers
    total: int = 0
    finished: str = ""  # `encoding_stamp` at the end of the last run
    error: str = ""
    failed_at: str = ""

    @property
    def stamp(self) -> str:
        """For `learning_stamp`."""
        return f".{self.version}:{self.rounds}" if self.version else ""


def encoder_state(session: Session) -> EncoderState:
    return EncoderState(**get_setting(session, _STATE))


def store_state(project: Project, state: EncoderState) -> None:
    with project.database.write() as session:
        put_setting(session, _STATE, asdict(state))


def wanted_encoder(project: Project) -> str:
    """`learner.encoder` as the file has it now, or at the start if it cannot be read."""
    with suppress(OSError, UserError):
        file = (project.folder / "config.toml").stat()
        return _setting(project.folder, file.st_mtime_ns, file.st_size, file.st_ino)
    return project.config.learner.encoder


@lru_cache(maxsize=1)
def _setting(folder: Path, *_file_stamp: int) -> str:
    return read_config(folder).learner.encoder


def switch_encoder(project: Project, name: str) -> None:
    """Write the setting, where "" is off. After a failure, the same name tries again."""
    name = name.strip()
    if len(name) > _LONGEST_NAME or not name.isprintable():
        raise UserError("That is neither the name of a model nor a folder.")
    write_setting(project.folder, "learner", "encoder", name)
    with project.database.write() as session:
        state = asdict(encoder_state(session)) | {"finished": "", "error": ""}
        put_setting(session, _STATE, state if name and name == state["name"] else {})


def encodings_folder(project: Project) -> Path:
    return project.data / "encodings"


def located(project: Project, name: str) -> str:
    """A folder's whole path, counted from the project. Any other name is of a model on the hub."""
    with suppress(OSError, RuntimeError):  # too long for a path, or nobody's home
        if (folder := project.folder / Path(name).expanduser()).is_dir():
            return str(folder)
    return name


def encoder_so_far(project: Project, session: Session) -> Encoder | None:
    """One that reads the vectors which there are now, and never waits for others."""
    state = encoder_state(session)
    if not state.version:
        return None
    folder = encodings_folder(project) / state.version
    ready = frozenset(file.name for file in folder.glob("*.npy"))
    return Encoder(located(project, state.name), state.version, folder, ready)


def is_encoding_due(project: Project, retry: bool = False) -> bool:
    """After a failure it is due again in a while, or with `retry` at once."""
    name = wanted_encoder(project)
    with project.database.read() as session:
        state = encoder_state(session)
        if not name or name != state.name:
            return name != state.name
        if state.finished != encoding_stamp(project, papers_stamp(session), state):
            return True
    if not state.error:
        return False
    return retry or time_since(datetime.fromisoformat(state.failed_at)) > _RETRY


def papers_stamp(session: Session) -> str:
    sums = select(func.count(), func.sum(PaperRow.id), func.sum(PaperRow.revision))
    return ".".join(map(str, session.execute(sums.where(TO_ENCODE)).one()))


def encoding_stamp(project: Project, papers: str, state: EncoderState) -> str:
    """Changes with the papers, the encoder's own files, the extra, and the files of vectors."""
    changed = 0
    with suppress(OSError):
        changed = (encodings_folder(project) / state.version).stat().st_mtime_ns
    return f"{papers} {origin_stamp(project, state.name)} {has_extra('encoder')} {changed}"


def origin_stamp(project: Project, name: str) -> str:
    """Changes when an encoder's folder is filled anew."""
    with suppress(OSError):
        if (folder := Path(located(project, name))).is_absolute():
            files = [each.stat() for each in folder.iterdir() if each.is_file()]
            return str(sum(each.st_size + each.st_mtime_ns for each in files))
    return ""
