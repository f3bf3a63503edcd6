"""Labels that release 1 left in a browser are delivered by today's pages."""

import pytest

from tests.release_1.facts import recorded
from tests.release_1.outbox import delivered, log_in
from tests.release_1.study import Study, until

_LEAVE = """({ indexedDB: left, localStorage: copies }) => new Promise((resolve, reject) => {
  for (const key in copies) localStorage.setItem(key, JSON.stringify(copies[key]));
  const opening = indexedDB.open(left.name, left.version);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore(left.store, left.options);
    for (const entry of left.entries) store.add(entry);
  };
  opening.onsuccess = () => resolve(opening.result.close());
  opening.onerror = () => reject(opening.error);
})"""


@pytest.mark.parametrize("first_page", ["/", "/desk/2"])
def test_an_outbox_of_release_1_is_delivered(tmp_path, open_page, first_page):
    left, study, page = recorded("outbox"), Study(tmp_path / "study"), open_page()
    assert delivered(study) != left["delivered"]
    with study.served() as url:
        page.goto(f"{url}/health")  # of the same origin, and with no script
        page.evaluate(_LEAVE, left)
        log_in(page, url, first_page)
        until(lambda: delivered(study) == left["delivered"])
