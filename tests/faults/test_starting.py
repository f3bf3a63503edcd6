"""What `serve` says when it cannot start, and several servers on one database."""

import re
import shutil
import socket
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import create_engine, make_url

from annotator.domain.errors import UserError
from annotator.services.admin.doctor import examine
from annotator.services.admin.project_folder import create_project, open_project
from annotator.services.learner.training_runs import last_training
from annotator.services.study.membership import remove
from tests.support.labellers import Client, Labeller, check_nothing_is_lost, labelling
from tests.support.servers import Server, command, kill_outright, wait_for
from tests.support.studies import bring_in_text, run


def refusal(project, *words):
    with command(project, *words) as process:
        output = process.communicate()[0]
    assert process.returncode == 1, output
    assert "Traceback" not in output
    return output


def test_a_port_in_use_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(project, "serve", "--port", port)


def test_a_second_server_on_a_folder_is_refused_and_the_first_goes_on(project, server):
    if not project.database.is_sqlite:
        pytest.skip("PostgreSQL takes several servers")
    link = server.said(r"http://\S+(/join/\w+)")
    assert "already being served" in refusal(project, "serve", "--port", 0)
    with closing(Client(server.port)) as client:
        assert client.ask(link)[0] == 200


def test_a_refused_database_login_is_explained_without_its_password(
    project, postgresql_url, monkeypatch
):
    url = make_url(postgresql_url).set(username="nobody", password="not-for-the-log")
    monkeypatch.setenv("ANNOTATOR_DATABASE_URL", url.render_as_string(hide_password=False))
    for words in (["status"], ["doctor"]):
        output = run(project, *words, status=1).output
        assert "nobody" in output
        assert "not-for-the-log" not in output


@pytest.fixture
def shared(tmp_path, postgresql_url, monkeypatch):
    monkeypatch.setenv("ANNOTATOR_DATABASE_URL", postgresql_url)
    monkeypatch.setenv("ANNOTATOR_SECRET_KEY", "the same on every host")
    with closing(create_project(tmp_path / "first")) as project:
        config = project.folder / "config.toml"
        config.write_text("[learner]\nenabled = false\npause_seconds = 0.5\n", "utf-8")
        shutil.copytree(project.folder, tmp_path / "second")
        yield project


def test_two_servers_and_a_worker_share_one_database(shared, tmp_path):
    def has_learnt():
        with shared.database.read() as session:
            training = last_training(session, "zones")
        return training and training.quality and training.labels

    paper = bring_in_text(shared, "robins")
    people = [Labeller(shared, name, paper) for name in "abcd"]
    with Server(shared.folder) as first, Server(tmp_path / "second") as second:
        with closing(Client(first.port)) as here, closing(Client(second.port)) as there:
            there.headers = here.log_in("a").headers
            people[0].label(there)
        with labelling(people[:2], first.port), labelling(people[2:], second.port):
            wait_for(lambda: all(len(each.acknowledged) > 10 for each in people))
            kill_outright(first.process)
            so_far = len(people[3].acknowledged)
            wait_for(lambda: len(people[3].acknowledged) > so_far + 10)
            kill_outright(second.process)
    check_nothing_is_lost(shared, people)
    with command(shared, "worker") as worker:
        try:
            wait_for(has_learnt, 300)
        finally:
            assert len(kill_outright(worker)) == 1


def test_a_server_outlives_its_database_connections(shared, postgresql_url):
    person = Labeller(shared, "ann", bring_in_text(shared, "robins"))
    engine = create_engine(re.sub(r"^\w+", "postgresql+psycopg", postgresql_url))
    with Server(shared.folder) as server, closing(Client(server.port, person.token)) as client:
        person.label(client)
        with engine.connect() as connection:
            connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid != pg_backend_pid()"
            )
        engine.dispose()
        person.label(client)
        remove(shared, "ann")
        assert client.send()[0] == 401
    check_nothing_is_lost(shared, [person])


def test_an_old_sqlite_is_refused_by_the_doctor_and_on_opening(empty_folder, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    [finding] = examine(empty_folder)
    assert (finding.check, finding.level) == ("database", "error")
    with pytest.raises(UserError, match=r"needs 3\.35 or later"):
        open_project(empty_folder)
