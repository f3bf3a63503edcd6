"""What a project's folder remembers of its server: whether it runs, where, and its usual port."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from annotator.domain.errors import UserError
from annotator.services.core.config import ServerSettings
from annotator.services.core.project import Project

_LISTENING = "listening"
_USUAL_PORT = "usual-port"


class AlreadyServedError(UserError):
    """Another process serves this folder."""


@contextmanager
def only_server(project: Project, *, shared: bool = False) -> Iterator[None]:
    """Claim the folder. If it is `shared`, a further server runs without the claim."""
    lock = FileLock(project.data / "serve.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if not shared:
            raise AlreadyServedError(
                f"{project.folder} is already being served. Use that server, or stop it first."
            ) from None
    if lock.is_locked:
        (project.data / _LISTENING).unlink(missing_ok=True)  # left by a server that was killed
    try:
        yield
    finally:
        if lock.is_locked:
            with suppress(OSError):
                (project.data / _LISTENING).unlink()
        lock.release()


def note_listening(project: Project, host: str, port: int, *, as_usual: bool = False) -> None:
    """The first port becomes the usual one, as does a later one `as_usual`."""
    with suppress(OSError):  # a full disk must not keep the server from starting
        (project.data / _LISTENING).write_text(f"{host} {port}", "utf-8")
        if as_usual or not was_served(project):
            (project.data / _USUAL_PORT).write_text(str(port), "utf-8")


def was_served(project: Project) -> bool:
    return (project.data / _USUAL_PORT).exists()


def listening(project: Project) -> ServerSettings | None:
    """The settings, with the host and port of the server that is running."""
    with suppress(OSError, ValueError):
        host, port = (project.data / _LISTENING).read_text("utf-8").split()
        return project.config.server.model_copy(update={"host": host, "port": int(port)})
    return None


def usual_port(project: Project) -> int:
    """One that was chosen in the settings, or else the one that people already know."""
    port = project.config.server.port
    if port in (0, ServerSettings().port):
        with suppress(OSError, ValueError):
            noted = int((project.data / _USUAL_PORT).read_text("utf-8"))
            return noted if 0 < noted < 2**16 else port
    return port


def expected_settings(project: Project) -> ServerSettings:
    """Where the server is, or will be."""
    usual = project.config.server.model_copy(update={"port": usual_port(project)})
    return listening(project) or usual
