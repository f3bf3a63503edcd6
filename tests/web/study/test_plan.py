"""The plan's and the people's forms."""

import pytest
from lxml import html

from annotator.domain.plan import Plan
from annotator.services.core.people import list_people
from annotator.services.study.plan import change_plan, get_plan
from tests.support.plans import add_papers, finish, start_zones, work_of, work_on
from tests.support.studies import PASSWORD, add_person, bring_in_text, submit


@pytest.fixture
def client(project, lead, client_of):
    add_papers(project, 5)
    return client_of("lead")


def test_a_lone_annotator_is_told_that_only_stability_can_be_measured(project, client):
    assert "only stability" in client.get("/plan").text
    add_person(project, "ann")
    assert "only stability" not in client.get("/plan").text


def test_starting_with_the_form_as_it_stands_keeps_every_default(project, lead, client):
    assert 'aria-label="Setting up"' in client.get("/papers").text
    assert submit(client, client.get("/plan"), "Start the study").location == "/"
    chosen = {"seed", "teams", "started_at"}
    assert get_plan(project).model_dump(exclude=chosen) == Plan().model_dump(exclude=chosen)
    assert len(work_of(project, lead)) == 10
    assert 'aria-label="Setting up"' not in client.get("/papers").text


def test_a_lead_logs_in_to_the_dashboard_until_they_have_papers_to_label(
    project, lead, app, client
):
    def landing():
        visitor = app.test_client()
        return submit(
            visitor, visitor.get("/login"), "Log in", name="lead", password=PASSWORD
        ).location

    assert landing() == "/dashboard"
    start_zones(project, [lead])
    assert landing() == "/"


def test_percentages_are_saved_as_shares_and_shown_as_typed(project, client):
    submit(client, client.get("/plan"), "Save the plan", sample_share="57", pass_mark="72.5")
    assert (get_plan(project).sample_share, get_plan(project).pass_mark) == (0.57, 0.725)
    assert 'value="57"' in client.get("/plan").text
    assert work_of(project) == []


@pytest.mark.parametrize(
    "typed", [{"sample_share": "101"}, {"per_paper": "1.5"}, {"seed": "x"}, {"pass_mark": "nan"}]
)
def test_a_number_out_of_range_changes_nothing(project, client, typed):
    reply = submit(client, client.get("/plan"), "Start the study", **typed)
    assert (reply.status_code, "Nothing was changed" in reply.text) == (400, True)
    assert get_plan(project).teams is None


def test_a_preview_saves_nothing(project, client):
    reply = client.post("/plan/preview", data={"team:zones": "1", "sample_share": "60"})
    assert "3 of your 5 papers" in reply.text
    assert get_plan(project).sample_share is None


def test_someone_invited_later_gets_a_share_and_gives_it_up_when_removed(project, lead, client):
    start_zones(project, [lead])
    assert "/join/" in submit(client, client.get("/people"), "Invite", name=" Ann ").text
    ann = list_people(project)[0]
    assert work_of(project, ann) != []
    submit(client, client.get(f"/people/{ann.id}"), "Remove")
    assert (work_of(project, ann), len(work_of(project, lead))) == ([], 5)
    submit(client, client.get("/people"), "Bring back")
    assert work_of(project, ann) != []


def test_a_pilot_is_chosen_discussed_and_repeated_from_the_pages(project, lead, client):
    ann = add_person(project, "ann")
    submit(client, client.get("/plan/pilot"), "Use as a pilot", paper="p3")
    start_zones(project, [lead, ann])
    first = finish(project, ann, "p3")
    finish(project, lead, "p3")
    submit(client, client.get("/plan/pilot"), "Open for discussion")
    assert "Open for discussion" in client.get("/").text
    submit(client, client.get("/plan/pilot"), "Close")
    assert "Open for discussion" not in client.get("/").text

    submit(client, client.get("/plan/pilot"), "Count it in the corpus")
    rounds = client.get("/plan/rounds")
    submit(client, rounds, "Ask for a second round", assignment=first.id, days=0)
    assert work_on(project, ann, "p3").round == 2


def test_a_removal_warns_once_nobody_is_left_to_agree_with(project, lead, client):
    ann, bo = add_person(project, "ann"), add_person(project, "bo")
    start_zones(project, [lead, ann, bo])
    for person, warned in ((ann, False), (bo, True)):
        submit(client, client.get(f"/people/{person.id}"), "Remove")
        assert ("Only one person now labels Argumentative" in client.get("/people").text) == warned


def test_a_large_sample_is_listed_a_page_at_a_time(project, lead, client_of):
    for number in range(53):
        bring_in_text(project, f"p{number}", [[f"Trial {number} counted {number * 7} moths."]])
    change_plan(project, sample_share=1)
    client = client_of("lead")

    def listed(address):
        return html.fromstring(client.get(address).text).xpath("//*[@id='sample']/ul/li")

    assert [len(listed(address)) for address in ("/plan", "/plan?sample=2")] == [50, 2]
    assert "/plan?sample=2#sample" in client.get("/plan").text
    preview = client.post("/plan/preview", data={"sample_share": "100"}).text
    assert "These are the first 50." in preview
