import threading

import pytest
from werkzeug.serving import make_server

from tests.support.browser.desk import Desk, give
from tests.support.servers import Server, chromium_path


@pytest.fixture
def site(app):
    """The pages without the learner and the job runner, which makes it quick to start."""
    listening = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=listening.serve_forever, args=[0.02])
    thread.start()
    address = Server(folder=None)
    address.url = f"http://127.0.0.1:{listening.port}"
    yield address
    listening.shutdown()
    thread.join()


@pytest.fixture
def sit(project, paper, ann, site, open_page):
    """Seats Ann at a desk, in a new browser profile."""

    def at(key=paper, scheme="zones", blind=True, **options):
        assignment = give(project, "ann", key, scheme, blind)
        return Desk.open(site.log_in(open_page(**options), "ann"), site, assignment)

    return at


@pytest.fixture
def start_browser(browser, tmp_path):
    """Starts a whole browser, each time with the same profile on disk."""
    launch = browser.browser_type.launch_persistent_context
    return lambda: launch(tmp_path / "profile", executable_path=chromium_path())
