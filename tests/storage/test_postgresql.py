"""PostgreSQL as administrators set it up: behind a pooler, or with other defaults."""

import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy import make_url

from annotator.domain.errors import UserError
from annotator.services.admin.backups import back_up_to
from annotator.services.admin.project_folder import create_project
from annotator.services.core.project import server_database
from annotator.storage.settings import get_setting, put_setting
from tests.support.labellers import Client, Labeller, check_nothing_is_lost
from tests.support.servers import Server, wait_for
from tests.support.studies import bring_in_text

POOLER = """
[databases]
* = host={url.host} port={url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {users}
pool_mode = transaction
server_round_robin = 1
"""


@pytest.fixture
def pooled_url(postgresql_url, tmp_path):
    """The same database, through PgBouncer in transaction mode."""
    if not (program := shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed")
    url, users, settings = make_url(postgresql_url), tmp_path / "users", tmp_path / "pooler.ini"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    users.write_text(f'"{url.username}" "{url.password}"\n', "utf-8")
    settings.write_text(POOLER.format(url=url, port=port, users=users), "utf-8")

    def listens():
        assert pooler.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    not_as_root = ["-u", "nobody"] if os.geteuid() == 0 else []
    with subprocess.Popen([program, "-q", *not_as_root, settings]) as pooler:
        try:
            wait_for(listens)
            yield url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        finally:
            pooler.kill()


@pytest.mark.parametrize("query", ["", "?prepare_threshold=none"])
def test_a_study_runs_through_pgbouncer(pooled_url, query, tmp_path, monkeypatch):
    def label_often(person):
        with closing(Client(server.port, person.token)) as client:
            for _ in range(15):
                person.label(client)

    monkeypatch.setenv("ANNOTATOR_DATABASE_URL", pooled_url + query)
    with closing(create_project(tmp_path / "study")) as project:
        paper = bring_in_text(project, "robins")
        people = [Labeller(project, name, paper) for name in "abc"]
        with Server(project.folder) as server, ThreadPoolExecutor(3) as pool:
            list(pool.map(label_often, people))
            back_up_to(project, tmp_path / "backup.zip")
            assert "prepared statement" not in server.output
        check_nothing_is_lost(project, people)


@pytest.mark.parametrize(("given", "used"), [("none", None), ("None", None), ("0", 0)])
def test_the_address_may_say_when_statements_are_prepared(postgresql_url, given, used):
    database = server_database(f"{postgresql_url}?prepare_threshold={given}")
    with closing(database), database.read() as session:
        assert session.connection().connection.driver_connection.prepare_threshold == used


def test_a_threshold_that_is_no_number_is_explained(postgresql_url):
    with pytest.raises(UserError, match="a number or none"):
        server_database(f"{postgresql_url}?prepare_threshold=never")


@pytest.mark.parametrize("default", ["repeatable read", "serializable"])
def test_writers_see_each_others_work_at_any_default_isolation(
    postgresql_url, default, tmp_path, monkeypatch
):
    def count_often(_):
        with closing(server_database(postgresql_url)) as database:
            for _ in range(15):
                with database.autocommit():  # it changes the connection's isolation for a while
                    pass
                with database.write() as session:
                    put_setting(session, "n", {"n": get_setting(session, "n").get("n", 0) + 1})

    monkeypatch.setenv("ANNOTATOR_DATABASE_URL", postgresql_url)
    with closing(create_project(tmp_path / "study")) as project:
        with project.database.write() as session:
            session.connection().exec_driver_sql(
                f"ALTER DATABASE {project.database.url.database} "
                f"SET default_transaction_isolation = '{default}'"
            )
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(count_often, range(4)))
        with project.database.read() as session:
            assert get_setting(session, "n") == {"n": 60}
