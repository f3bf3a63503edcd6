"""Real parts for the tests: a project with its database, a web application, a server, a browser."""

import gc
import os
import re
import shutil
from contextlib import closing

import pytest

from annotator.services.admin.project_folder import create_project, open_project
from annotator.web.app import create_app
from tests.support.compiled_once import share_what_is_compiled
from tests.support.servers import Server, chromium_path, new_database
from tests.support.studies import add_person, bring_in_text, log_in

# What `make test` leaves to `make test-thorough`, by a part of the test's id.
_THOROUGH = re.compile(
    r"firefox|tests/(faults|simulation)/|tests/browser/(?!labelling/|test_main_job)"
    r"|test_(predict_cluster|encoding|doc_examples)\.py|outlasts_kills|one_that_was_cut_off"
)


def pytest_configure():
    share_what_is_compiled()
    gc.set_threshold(50_000)  # the libraries' objects make each collection long


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch):
    """A developer's own project must never be what a test opens."""
    monkeypatch.delenv("ANNOTATOR_DATABASE_URL", raising=False)
    monkeypatch.delenv("ANNOTATOR_SECRET_KEY", raising=False)


@pytest.fixture(scope="session")
def empty_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ANNOTATOR_DATABASE_URL", raising=False)
        create_project(folder).close()
    return folder


@pytest.fixture
def postgresql_url():
    """A new database on the server that ANNOTATOR_TEST_POSTGRESQL names."""
    if not (server := os.environ.get("ANNOTATOR_TEST_POSTGRESQL")):
        pytest.skip("ANNOTATOR_TEST_POSTGRESQL does not name a server")
    with new_database(server) as url:
        yield url


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite")


@pytest.fixture
def project(request, empty_folder, tmp_path):
    """An empty project, on the database that `--database` chooses."""
    folder = shutil.copytree(empty_folder, tmp_path / "project")
    if request.config.getoption("database") == "postgresql":
        config, url = folder / "config.toml", request.getfixturevalue("postgresql_url")
        text = config.read_text("utf-8").replace('\nurl = ""', f'\nurl = "{url}"')
        config.write_text(text, "utf-8")
        (folder / "data" / "annotator.db").unlink()
    with closing(open_project(folder)) as opened:
        yield opened


@pytest.fixture
def lead(project):
    return add_person(project, "lead", "lead")


@pytest.fixture
def ann(project):
    return add_person(project, "ann")


@pytest.fixture
def paper(project):
    """The id of a paper with eight sentences and three citations."""
    return bring_in_text(project, "robins")


@pytest.fixture
def app(project):
    application = create_app(project)
    application.testing = True
    return application


@pytest.fixture
def client_of(app):
    """Gives a logged-in client for a person's name. It sends the CSRF token by itself."""
    return lambda name: log_in(app, name)


@pytest.fixture
def client(lead, client_of):
    """The lead's."""
    return client_of("lead")


@pytest.fixture
def server(project):
    """`annotator serve` in a process of its own, on a free port."""
    with Server(project.folder) as running:
        yield running


def _give_up(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def _playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(_playwright):
    """Its headless shell, where there is one, opens a page in half the time."""
    if not (path := chromium_path("chromium-headless-shell")):
        _give_up("Chromium is not on PATH, and ANNOTATOR_CHROMIUM does not name it")
    with closing(_playwright.chromium.launch(executable_path=path, args=["--disable-quic"])) as it:
        yield it


@pytest.fixture(scope="session")
def firefox(_playwright):
    """An ordinary Firefox, which Playwright drives by WebDriver BiDi."""
    from playwright.sync_api import Error

    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        _give_up("Firefox is not on PATH")
    with closing(_playwright.firefox.launch(channel="moz-firefox", executable_path=path)) as it:
        try:
            it.new_context().close()
        except Error as error:
            _give_up(f"This Playwright cannot drive Firefox {it.version}: {error.message}")
        yield it


@pytest.fixture
def browser(request):
    """Chromium, unless the test is marked with `tests.support.browser.desk.in_both_browsers`."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def open_page(browser):
    """Gives a page in a new browser profile. A script error or policy violation fails the test."""
    contexts, errors = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def new_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        context.on("weberror", lambda event: errors.append(str(event.error)))
        context.on("console", note)
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        if _THOROUGH.search(item.nodeid):
            item.add_marker(pytest.mark.thorough)


@pytest.fixture
def datasets(monkeypatch):
    """Hugging Face's library, kept off the network for this test alone.

    It reads its environment variables once, on import, so they would hold for later tests too.
    """
    import datasets

    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return datasets
