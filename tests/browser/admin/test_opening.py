"""From `annotator open` in a folder of papers to a stopped server, and the next day."""

import http.client
import random
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from annotator.domain.template import OWN_FOLDER
from annotator.services.admin.backups import back_up_to
from annotator.services.admin.launchers import LINUX
from annotator.services.core.config import read_config, write_setting
from tests.support.servers import wait_for
from tests.support.studies import PASSWORD


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Runs a command, and gives its process and the address that it gave to the browser."""
    shown, browser = tmp_path / "shown", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {shown}\n', "utf-8")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))

    @contextmanager
    def run(*line, cwd=None):
        shown.write_text("", "utf-8")
        with subprocess.Popen(line, cwd=cwd) as process:
            try:
                wait_for(lambda: shown.read_text("utf-8") or process.poll() is not None)
                yield process, shown.read_text("utf-8").strip()
            finally:
                process.terminate()

    return run


def test_open_restore_admit_stop_and_open_again(opened, open_page, project, lead, paper, tmp_path):
    write_setting(project.folder, "project", "name", "Robins")
    write_setting(project.folder, "server", "public_url", "https://elsewhere.example")
    (project.folder / "exports/large").write_bytes(random.Random(0).randbytes(17_000_000))
    back_up_to(project, tmp_path / "study.zip")
    hers = tmp_path / "Zoë's 100% papers"
    hers.mkdir()
    (hers / "kim.pdf").write_bytes(b"%PDF")
    annotator, page = [sys.executable, "-m", "annotator", "open"], open_page()

    with opened(*annotator, "--port", "0", cwd=hers) as (server, link):
        assert {each.name for each in hers.iterdir()} == {"kim.pdf", OWN_FOLDER}
        home, port = link.partition("/join/")[0], urlsplit(link).port
        with opened(*annotator, cwd=hers) as (second, again):
            assert (second.wait(), again.partition("/join/")[0]) == (0, home)

        page.goto(link)
        page.get_by_text("Restore a backup instead").click()
        for file, said in (
            (hers / "kim.pdf", "kim.pdf is damaged"),
            (tmp_path / "study.zip", "is restored: 1 paper, 1 person and 0 labels."),
        ):
            page.get_by_label("Backup").set_input_files(file)
            page.get_by_role("button", name="Restore").click()
            expect(page.locator(".notice")).to_contain_text(said)
        page.get_by_label("Name").fill("lead")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        expect(page.locator(".brand")).to_have_text("Robins")
        assert paper in page.goto(f"{home}/papers").text()
        assert "elsewhere" in (hers / OWN_FOLDER / "config.from-backup.toml").read_text("utf-8")

        page.goto(f"{home}/people")
        page.get_by_label("Name").fill("ann")
        page.get_by_role("button", name="Invite").click()
        page.get_by_role("button", name="Admit the local network").click()
        expect(page.get_by_role("button", name="Shut the network out")).to_be_visible()
        assert read_config(hers / OWN_FOLDER).server.host == "0.0.0.0"
        invitation = urlsplit(page.get_by_label("Invitation link").input_value())
        with closing(http.client.HTTPConnection(invitation.netloc)) as colleague:
            colleague.request("GET", invitation.path)
            assert b"Welcome, ann" in colleague.getresponse().read()
            page.get_by_role("button", name="Shut the network out").click()
            expect(page.get_by_text("The local network is shut out.")).to_be_visible()
            if invitation.hostname != "127.0.0.1":  # the computer is on a network
                assert colleague.sock.recv(1) == b""
                with pytest.raises(ConnectionRefusedError):
                    socket.create_connection((invitation.hostname, port))

        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Stop Annotator").click()
        expect(page.get_by_text(LINUX)).to_be_visible()
        assert server.wait() == 0

    moved = (hers / OWN_FOLDER).rename(hers / "moved")
    with opened(moved / LINUX) as (_, address):
        assert address == home
        assert paper in page.goto(f"{home}/papers").text()
