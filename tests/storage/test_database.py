from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import insert, select, text
from sqlalchemy.exc import IntegrityError

from annotator.services.accounts.logins import user_for_login_key
from annotator.services.core.snapshot import stamp
from annotator.services.labelling.operations import Operation, apply_operation
from annotator.services.study.assignments import assign
from annotator.storage.database import Database
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import OperationRow
from annotator.storage.tables.people import User
from tests.support.studies import give_labels, operation


def count(database, person=None):
    with database.write(person) as session:
        put_setting(session, "count", {"n": get_setting(session, "count").get("n", 0) + 1})


@pytest.mark.parametrize("people", [[None] * 4, [7] * 4, [None, 7, None, 7]])
def test_writers_with_connections_of_their_own_lose_no_update(project, people):
    def count_often(person):
        with closing(Database(project.database.url)) as database:
            for _ in range(15):
                count(database, person)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_often, people))
    with project.database.read() as session:
        assert get_setting(session, "count") == {"n": 60}


def test_on_postgresql_a_save_can_overtake_another_and_the_stamp_sees_both(
    project, paper, ann, lead
):
    if project.database.is_sqlite:
        pytest.skip("SQLite has one writer")

    def stamp_now():
        with project.database.read() as session:
            return stamp(session, "zones")

    for name in ("ann", "lead"):
        assign(project, [paper], name, "zones")
    with project.database.write(ann.id) as session:
        apply_operation(session, ann.id, Operation(**operation(f"{paper}/s1", "AIM")))
        give_labels(project, lead, paper, ["OWN"])
        between = stamp_now()
    assert stamp_now() != between


def test_a_read_sees_one_moment_and_holds_up_no_write(project):
    count(project.database)
    with project.database.read() as session:
        session.scalar(select(User.id))
        count(project.database)
        assert get_setting(session, "count") == {"n": 1}


def test_a_write_that_fails_halfway_changes_nothing(project):
    assert user_for_login_key(project, "nobody's") is None  # outside any transaction
    stranded = {"user_id": 99, "key": "k", "answer": {}}
    with pytest.raises(IntegrityError), project.database.write() as session:
        put_setting(session, "count", {"n": 5})
        session.flush()
        session.execute(insert(OperationRow), stranded)
    count(project.database)
    with project.database.read() as session:
        assert get_setting(session, "count") == {"n": 1}


def test_postgresql_keeps_its_plans_from_one_request_to_the_next(project, lead):
    if project.database.is_sqlite:
        pytest.skip("SQLite always does")
    for _ in range(10):
        assert user_for_login_key(project, lead.login_key)
        with project.database.read() as session:
            plans = session.scalars(text("SELECT statement FROM pg_prepared_statements")).all()
    assert any("login_key" in each for each in plans)


def test_a_commit_waits_for_the_disk(project):
    setting, durable = (
        ("PRAGMA synchronous", 2)
        if project.database.is_sqlite
        else ("SHOW synchronous_commit", "on")
    )
    with project.database.write() as session:
        assert session.connection().exec_driver_sql(setting).scalar() == durable
