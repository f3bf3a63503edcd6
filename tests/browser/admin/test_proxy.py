"""The manual's proxy recipe, as it is printed, with a real nginx: HTTPS, under a sub-path."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from annotator.services.admin.demo import SAMPLES
from tests.support.browser.desk import Desk, give, history
from tests.support.browser.steps import invite, set_up, upload
from tests.support.servers import Server, wait_for

MANUAL = Path(__file__).parents[3] / "docs" / "server.md"
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi; access_log access.log;
    {}
}}
"""


def recipe(language):
    section = MANUAL.read_text("utf-8").partition("behind HTTPS")[2]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


@contextmanager
def nginx(folder, port, server):
    def listens():
        assert process.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    words = [*certify.split(), "-subj", "/CN=localhost"]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)
    block = recipe("nginx").replace("/etc/ssl/example.org/", "")
    block = block.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{server.port}")
    (folder / "nginx.conf").write_text(AROUND.format(block), "utf-8")
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            wait_for(listens)
            yield
        finally:
            process.terminate()


def test_a_study_starts_through_the_proxy(project, open_page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = f"https://127.0.0.1:{port}/annotator"
    settings = recipe("toml").replace("example.org", f"127.0.0.1:{port}")
    (project.folder / "config.toml").write_text(settings, "utf-8")
    lead, ann = (open_page(ignore_https_errors=True) for _ in range(2))
    replies = []
    for page in (lead, ann):
        page.set_default_timeout(90_000)
        page.on("response", lambda reply: replies.append((reply.url, reply.status)))

    with Server(project.folder) as server, nginx(tmp_path, port, server):
        set_up(server, lead)
        upload(lead, [SAMPLES / "robins-and-lamps.md", SAMPLES / "song-in-traffic.md"])
        invite(lead, "ann", ann)
        assignment = give(project, "ann", "robins-and-lamps")
        ann.goto(f"{site}/desk/{assignment}")
        desk = Desk(ann)
        desk.choose("AIM")
        wait_for(lambda: history(project, assignment))
        desk.saved()

    assert [each for each in replies if not each[0].startswith(site) or each[1] >= 400] == []
    [cookie] = ann.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/annotator")
    assert "/join/" not in (tmp_path / "access.log").read_text("utf-8")
