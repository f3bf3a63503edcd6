from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from annotator.storage.database import Database
from annotator.storage.prepared import Prepared
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import OperationRow
from annotator.storage.tables.people import User


def count(database):
    with database.write() as session:
        put_setting(session, "count", {"n": get_setting(session, "count").get("n", 0) + 1})


def test_writers_with_connections_of_their_own_lose_no_update(project):
    def count_often(_):
        with closing(Database(project.database.url)) as database:
            for _ in range(15):
                count(database)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_often, range(4)))
    with project.database.read() as session:
        assert get_setting(session, "count") == {"n": 60}


def test_a_read_sees_one_moment_and_holds_up_no_write(project):
    count(project.database)
    with project.database.read() as session:
        session.scalar(select(User.id))
        count(project.database)
        assert get_setting(session, "count") == {"n": 1}


def test_a_write_that_fails_halfway_changes_nothing(project):
    stranded = {"user_id": 99, "key": "k", "answer": {}}
    with pytest.raises(IntegrityError), project.database.write() as session:
        put_setting(session, "count", {"n": 5})
        session.flush()
        Prepared(insert(OperationRow)).rows(session.connection(), stranded)
    count(project.database)
    with project.database.read() as session:
        assert get_setting(session, "count") == {"n": 1}


def test_a_commit_waits_for_the_disk(project):
    setting, durable = (
        ("PRAGMA synchronous", 2)
        if project.database.is_sqlite
        else ("SHOW synchronous_commit", "on")
    )
    with project.database.write() as session:
        assert session.connection().exec_driver_sql(setting).scalar() == durable


def test_a_prepared_statement_gives_what_sqlalchemy_does(project, lead):
    query = select(User.__table__).where(User.name == bindparam("name"), User.role == "lead")
    with project.database.read() as session:
        [ours] = Prepared(query).rows(session.connection(), {"name": "lead"})
        assert ours._asdict() == session.execute(query, {"name": "lead"}).one()._asdict()
        assert ours.simulated is False
        assert Prepared(query).first(session.connection(), {"name": "lead\x00"}) is None
