"""The comparison of models arrives on the Model page by itself."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.compared import label, predict
from tests.support.servers import Server
from tests.support.studies import add_person


def test_it_appears_without_a_reload_and_can_be_downloaded(project, paper, lead, ann, open_page):
    label(project, ann, [paper], ["OWN", "OWN", "AIM", "AIM"])
    label(project, add_person(project, "ben"), [paper], ["OWN", "OWN", "OWN", "AIM"])
    predict(project, "Bert", [paper], ["OWN", "OWN", "AIM", "OWN"])
    with Server(project.folder) as server:
        page = server.log_in(open_page(), "lead")
        page.goto(f"{server.url}/model")
        expect(page.get_by_role("row", name="Bert")).to_contain_text("−.34", timeout=90_000)
        assert Axe().run(page).response["violations"] == []
        with page.expect_download() as download:
            page.locator("#comparison").get_by_role("link", name="CSV").click()
        assert "Bert,4,1,0" in download.value.path().read_text("utf-8")
