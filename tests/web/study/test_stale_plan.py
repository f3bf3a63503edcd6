"""The plan's form, left open while the plan changes."""

import pytest

from annotator.services.study.plan import get_plan
from tests.support.plans import add_papers, start_zones
from tests.support.studies import add_person, submit


@pytest.mark.parametrize("started", [False, True])
def test_a_person_invited_since_is_not_dropped(project, client, ann, started):
    add_papers(project, 3)
    team = [ann, add_person(project, "bob")]
    if started:
        start_zones(project, team)
    stale, before = client.get("/plan"), get_plan(project)
    client.post("/people", data={"name": "cleo", **({"join": ""} if started else {})})

    shown = submit(client, stale, "Save the plan", per_paper="2")
    assert shown.status_code == 409 and "nothing was saved" in shown.text
    assert get_plan(project).per_paper == before.per_paper

    assert submit(client, shown, "Save the plan").status_code == 303
    assert (get_plan(project).per_paper, len(get_plan(project).teams["zones"])) == (2, 3)


def test_a_double_click_on_start_is_no_conflict(project, client, ann):
    add_papers(project, 3)
    page = client.get("/plan")
    for _ in range(2):
        assert submit(client, page, "Start the study", per_paper="2").status_code == 303
