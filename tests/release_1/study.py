"""The kept project of release 1, reached only by commands and HTTP."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener
from zipfile import ZipFile

from click.testing import CliRunner

KEPT = Path(__file__).parents[1] / "formats" / "0001.zip"
PASSWORD = "correct horse"  # everyone's in it


def program():
    """The Click group behind `annotator`."""
    return entry_points(group="console_scripts")["annotator"].load()


class Study:
    def __init__(self, folder):
        self.folder = folder
        with ZipFile(KEPT) as archive:
            archive.extractall(folder)
        self.configure("enabled = true", "enabled = false")  # so that suggestions stay as they are

    def configure(self, old, new):
        file = self.folder / "config.toml"
        text = file.read_text("utf-8")
        assert old in text
        file.write_text(text.replace(old, new), "utf-8")

    def attempt(self, *words, **environment):
        line = ["-C", str(self.folder), *map(str, words)]
        return CliRunner().invoke(program(), line, env=environment, catch_exceptions=False)

    def run(self, *words, **environment):
        result = self.attempt(*words, **environment)
        assert result.exit_code == 0, f"{words}: {result.output}"
        return result.stdout

    @contextmanager
    def served(self):
        """Gives the server's address."""
        log = self.folder.with_suffix(".log")
        line = [sys.executable, "-m", "annotator", "serve", "--port", "0"]
        with log.open("wb") as output:
            process = subprocess.Popen(line, cwd=self.folder, stdout=output, stderr=output)

        def address():
            said = log.read_text("utf-8", errors="replace")
            assert process.poll() is None, said
            return re.search(r"Serving .* at (http\S+)", said)

        try:
            yield until(address)[1]
        finally:
            process.terminate()
            process.wait()


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def call(address, token, body=None):
    """The status and the body of a GET, or of a POST if there is a body."""
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    request = Request(address, None if body is None else json.dumps(body).encode(), headers)
    try:
        reply = build_opener(ProxyHandler({})).open(request, timeout=120)
    except HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.read()
