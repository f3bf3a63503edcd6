import shutil
import threading
import time
from contextlib import closing

import pytest
from sqlalchemy.exc import OperationalError

from annotator.services.core.faults import explain_fault
from annotator.storage.write_lock import WriteLock


@pytest.fixture
def locks(tmp_path):
    (tmp_path / "data").mkdir()
    file = tmp_path / "data" / "annotator.db"
    with closing(WriteLock(file)) as first, closing(WriteLock(file)) as second:
        yield first, second


def test_a_writer_that_waits_goes_before_the_last_one_s_next_turn(locks):
    importing, saving = locks
    order = []

    def save():
        with saving.take(30):
            order.append("save")

    with importing.take(30):
        waiter = threading.Thread(target=save)
        waiter.start()
        time.sleep(0.3)
    with importing.take(30):
        order.append("import")
    waiter.join()
    assert order == ["save", "import"]


def test_a_wait_that_is_too_long_is_explained_and_leaves_the_lock_usable(locks):
    first, second = locks
    with first.take(1), pytest.raises(OperationalError) as raised, second.take(0.01):
        pass
    assert "Another program is holding the database" in explain_fault(raised.value)
    for lock in locks:
        with lock.take(1):
            pass


def test_a_turn_makes_no_file_where_the_folder_has_gone(locks, tmp_path):
    shutil.rmtree(tmp_path / "data")
    with locks[0].take(1):
        assert list(tmp_path.iterdir()) == []
