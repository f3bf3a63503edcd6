"""A real server process, and waiting for what it does."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.studies import PASSWORD


def wait_for(condition, seconds=90):
    """Give the first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class Server:
    """It comes back on the same port when it is started again."""

    def __init__(self, folder, command="serve"):
        self.folder, self.command, self.port = folder, command, 0

    def __enter__(self):
        self._scratch = tempfile.TemporaryDirectory()
        self._log = Path(self._scratch.name, "log")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.output)
        self._scratch.cleanup()

    @property
    def output(self):
        return self._log.read_text("utf-8", errors="replace")

    def start(self):
        words = ["-m", "annotator", "-C", str(self.folder), self.command, "--port", str(self.port)]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen([sys.executable, *words], stdout=log, stderr=log)
        self.url = self.said(r"Serving .* at (http\S+)")
        self.port = int(self.url.rpartition(":")[2])

    def said(self, pattern):
        """Wait for output that matches, and give its first group."""

        def found():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output)

        return wait_for(found).group(1)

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
