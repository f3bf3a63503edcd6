"""Who may change the running server from a page, and the port that it takes."""

import io
import socket
from contextlib import closing
from dataclasses import replace
from zipfile import ZipFile

import pytest

from annotator.services.accounts.logins import add_user, setup_link
from annotator.services.admin.restoring_here import may_restore
from annotator.services.admin.serving import note_listening, usual_port
from annotator.services.core.config import ServerSettings
from annotator.web.ports import listen, listen_near
from annotator.web.server import Server


def with_settings(project, **settings):
    config = project.config.model_copy(update={"server": ServerSettings(**settings)})
    return replace(project, config=config)


@pytest.fixture
def listener():
    with closing(listen("127.0.0.1", 0)) as listening:
        yield listening


@pytest.mark.parametrize(
    ("settings", "by_hand", "address", "stops", "switches"),
    [
        ({}, True, "127.0.0.1", True, True),
        ({}, False, "127.0.0.1", False, True),
        ({}, True, "192.0.2.7", False, False),
        ({"behind_proxy": True}, True, "127.0.0.1", False, False),
        ({"public_url": "https://example.org"}, True, "127.0.0.1", False, False),
    ],
)
def test_no_page_lets_a_lead_lock_herself_out(
    app, project, lead, client_of, listener, settings, by_hand, address, stops, switches
):
    served = with_settings(project, **settings)
    app.extensions["server"] = Server(served, listener, "127.0.0.1", by_hand)
    client = client_of("lead")
    client.environ_base["REMOTE_ADDR"] = address
    page = client.get("/people").text
    for path, offered in (("/server/stop", stops), ("/server/network", switches)):
        assert (path in page) == offered
        assert offered or client.post(path).status_code == 403


def test_only_the_setup_link_of_an_unused_project_restores(app, project, listener):
    app.extensions["server"] = Server(project, listener, "127.0.0.1", True)
    app.config["WTF_CSRF_METHODS"] = []
    client, secret = app.test_client(), setup_link(project)

    def restoring(link, content=b"no zip", **options):
        sent = {"backup": (io.BytesIO(content), "study.zip")}
        return client.post(f"/join/{link}/restore", data=sent, **options)

    if not project.database.is_sqlite:
        assert "Use `annotator restore`" in restoring(secret).text
        return
    assert "study.zip is damaged" in restoring(secret).text
    with ZipFile(release := io.BytesIO(), "w") as archive:
        for name in ("README.md", "manifest.json", "SHA256SUMS"):
            archive.writestr(name, "")
    from_the_page = {"headers": {"Referer": f"http://localhost/join/{secret}"}}
    page = restoring(secret, release.getvalue(), follow_redirects=True, **from_the_page).text
    assert "study.zip is a release" in page and "<details open>" in page
    assert not list(project.data.glob("restoring-*"))
    assert restoring(add_user(project, "ann", "annotator")).status_code == 404
    assert "not new" in restoring(secret).text
    assert "Restore" not in client.get(f"/join/{secret}").text


def test_a_project_with_papers_is_not_new(project, paper):
    assert not may_restore(project)


def test_a_busy_port_is_passed_over_and_stays_the_usual_one(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        note_listening(project, "127.0.0.1", port)
        with closing(listen_near("127.0.0.1", usual_port(project))) as other:
            assert other.getsockname()[1] != port
            note_listening(project, *other.getsockname())
    assert usual_port(project) == port
    assert usual_port(with_settings(project, port=8123)) == 8123
