"""Firefox shows a page before its scripts have run."""

import pytest
from playwright.sync_api import expect

from annotator.services.core.people import user_named


@pytest.mark.parametrize("browser", ["firefox"], indirect=True)
def test_a_click_that_comes_before_its_confirmation_can_be_asked_does_nothing(
    project, lead, ann, site, open_page
):
    page, held = site.log_in(open_page(), "lead"), []
    page.route("**/js/forms.js", lambda route: held.append(route))
    page.goto(f"{site.url}/people/{ann.id}", wait_until="commit")
    page.get_by_role("button", name="Make lead").click()
    for route in held:
        route.continue_()
    page.wait_for_load_state()
    with project.database.read() as session:
        assert not user_named(session, "ann").is_lead

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Make lead").click()
    expect(page.get_by_role("button", name="Make lead")).to_have_count(0)
