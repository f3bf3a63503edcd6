"""A real server process, and waiting for what it does."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from sqlalchemy import create_engine, make_url

from tests.support.studies import PASSWORD


def chromium_path(first="chromium"):
    chosen = os.environ.get("ANNOTATOR_CHROMIUM", first)
    names = (chosen, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def wait_for(condition, seconds=90, every=0.05):
    """Give the first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(every)
    return value


@contextmanager
def new_database(server):
    """The address of an empty database on a PostgreSQL server."""
    url, name = make_url(server), f"test_{secrets.token_hex(6)}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


class Server:
    """It comes back on the same port when it is started again."""

    def __init__(self, folder, command="serve", echo=True, launcher=()):
        self.folder, self.command, self.echo, self.port = folder, command, echo, 0
        self.launcher = launcher

    def __enter__(self):
        self._scratch = tempfile.TemporaryDirectory()
        self._log = Path(self._scratch.name, "log")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        if self.echo:
            print(self.output)
        self._scratch.cleanup()

    @property
    def output(self):
        return self._log.read_text("utf-8", errors="replace")

    def start(self):
        words = ["-m", "annotator", "-C", str(self.folder), self.command, "--port", str(self.port)]
        with self._log.open("wb") as log:
            line = [*self.launcher, sys.executable, *words]
            self.process = subprocess.Popen(line, stdout=log, stderr=log)
        self.url = self.said(r"Serving .* at (http\S+)")
        self.port = int(self.url.rpartition(":")[2])

    def said(self, pattern):
        """Wait for output that matches, and give its first group."""

        def found():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output)

        return wait_for(found).group(1)

    def child(self, name):
        """The process of the "learner" or the "runner", if it is running."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if name in child.cmdline():
                    return child
        return None

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log_in(self, page, name):
        page.goto(f"{self.url}/login")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.get_by_role("button", name="Log out").wait_for()
        return page


def command(project, *words, **options):
    """Start `annotator` in a process of its own. Its output and errors come as one text."""
    line = [sys.executable, "-m", "annotator", "-C", str(project.folder), *map(str, words)]
    return subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    )


def kill_outright(process):
    """Kill it, and wait until all that it had started has ended by itself."""
    family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    wait_for(lambda: not any(map(is_alive, family)))
    return family


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
