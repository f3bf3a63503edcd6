import os
import subprocess
import sys

import pytest

from tests.support.studies import run

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such locale")
def test_names_keep_their_letters_in_an_ascii_locale(project):
    words = [sys.executable, "-m", "annotator", "-C", project.folder, "user", "add", "Zoë".encode()]
    subprocess.run(words, env=os.environ | ASCII, check=True, capture_output=True)
    assert run(project, "user", "token", "Zoë").stdout.strip()


def test_an_argument_in_another_encoding_is_named(project):
    result = run(project, "export", "--scheme", "zo\udceb", status=1)
    assert "Set the terminal to UTF-8" in result.stderr
