from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.language_service import StandIn, predictions, sensible, without_learner
from tests.support.servers import Server


def test_a_lead_adds_a_model_confirms_and_follows_its_run(project, lead, paper, open_page):
    without_learner(project)
    with StandIn() as service, Server(project.folder) as server:
        service.script = [sensible, service.hanging]
        page = server.log_in(open_page(), "lead")
        page.goto(f"{server.url}/model/others")
        page.get_by_text("Add a language model").click()
        page.get_by_label("Address").fill(service.address)
        page.get_by_label("The model's name there").fill("tiny:1b")
        page.get_by_role("button", name="Add", exact=True).click()
        page.get_by_role("button", name="See what would be sent").wait_for()
        assert Axe().run(page).response["violations"] == []

        page.get_by_role("button", name="See what would be sent").click()
        page.get_by_role("button", name="See what all sentences would take").click(timeout=60_000)
        page.get_by_text("One of the requests").click(timeout=60_000)
        expect(page.locator(".answer")).to_contain_text(f"will go to {service.address}")
        assert Axe().run(page).response["violations"] == [] and service.requests == []

        page.get_by_role("button", name="Send it").click()
        expect(page.get_by_role("status")).to_have_text("4 of 8", timeout=60_000)
        service.freed.set()
        expect(page.locator(".answer")).to_have_text(
            "tiny:1b labelled 8 of 8 sentences.", timeout=60_000
        )
    assert len(predictions(project, paper)) == 8
