"""Every route, walked as a stranger, an annotator, a blind annotator and a lead."""

import re

import pytest
from sqlalchemy import delete

from annotator.services.accounts.tokens import new_api_token
from annotator.services.admin.backups import back_up_now
from annotator.services.exploring.refresh import refresh
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.review.decisions import decide
from annotator.services.study.membership import remove
from annotator.storage.tables.learning import StoredSuggestions
from tests.support.full_study import OTHER, all_rows, fill
from tests.support.studies import give_labels
from tests.support.web.walking import addresses, permission, post_everything, read_everything, rules

PUBLIC = {"accounts.login", "accounts.join", "restoring.restore", "openapi.describe", "site.health"}


@pytest.fixture
def people(project):
    return fill(project)


def test_every_route_declares_who_may_reach_it(app):
    declared = {rule.endpoint: permission(app, rule) for rule in app.url_map.iter_rules()}
    assert [name for name, said in declared.items() if said is None] == ["static"]
    assert {name for name, said in declared.items() if said == "public"} == PUBLIC
    methods = {method for rule in app.url_map.iter_rules() for method in rule.methods}
    assert methods == {"GET", "HEAD", "OPTIONS", "POST"}, "the walk would miss the others"


def test_a_route_that_declares_nothing_is_closed_even_to_the_lead(app, lead, client_of):
    app.add_url_rule("/forgotten", view_func=lambda: "open")
    assert client_of("lead").get("/forgotten").status_code == 403


def test_a_missing_icon_cannot_replace_the_login_pages_cookie(app, lead):
    reply = app.test_client().get("/favicon.ico")
    assert (reply.status_code, reply.headers.get("Set-Cookie")) == (404, None)


def test_strangers_and_the_removed_reach_nothing_and_annotators_nothing_of_the_leads(
    app, project, people, client_of
):
    removed, scripted = client_of(OTHER), app.test_client()
    scripted.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {new_api_token(project, OTHER)}"
    remove(project, OTHER)
    annotators, tokenless = [client_of("ann"), client_of("bea")], client_of("lead")
    del tokenless.environ_base["HTTP_X_CSRFTOKEN"]
    before = all_rows(project)
    for method in ("GET", "POST"):
        for rule in rules(app, method, "member", "lead"):
            address = addresses(app, project, rule)[0]
            for client in (app.test_client(), removed, scripted):
                reply = client.open(address, method=method)
                assert reply.status_code == 401 or reply.location.startswith("/login"), address
            for client in annotators if permission(app, rule) == "lead" else ():
                assert client.open(address, method=method).status_code == 403, address
            if method == "POST":
                assert "earlier login" in tokenless.post(address).text, address
    assert all_rows(project) == before


def steady(reply):
    """Without what changes by itself."""
    changing = (
        r'csrf[-_]token"[^"]*"[^"]+|"csrf": ?"[^"]+|just now|\d+ minutes? ago|\d\d:\d\d:[\d.]+'
    )
    return reply.status_code, re.sub(changing, "", reply.text)


@pytest.mark.parametrize("name", ["ann", "bea"], ids=["assisted", "blind"])
def test_nothing_that_an_annotator_sees_depends_on_the_work_of_others(
    app, project, people, client_of, name
):
    client = client_of(name)
    read_everything(app, project, client, "member")  # a first visit changes their own home page
    before = read_everything(app, project, client, "member", "public")
    for address, reply in before.items():
        discussed = name == "ann" and address.startswith("/adjudication/zones/larks")
        assert (b"Private" in reply.data) == discussed, address
    assert sum(reply.status_code == 200 for reply in before.values()) > 50

    give_labels(project, people[OTHER], "robins", ["TEXTUAL"] * 8)
    give_labels(project, people[OTHER], "robins", {"c1": "PSup", "c2": "Neut"}, "citations")
    decide(project, people["lead"], "zones", "robins/s4", "CONTRAST")
    if name == "bea":
        with project.database.write() as session:
            session.execute(delete(StoredSuggestions))
    run_periodic_tasks(project)
    refresh(project)
    for address, reply in read_everything(app, project, client, "member", "public").items():
        assert steady(reply) == steady(before[address]), address


@pytest.mark.parametrize("name", ["ann", "bea"], ids=["assisted", "blind"])
def test_an_annotator_changes_nothing_that_is_anothers(app, project, people, client_of, name):
    def of_others():
        rows, own = all_rows(project), people[name].id
        theirs = {row["id"] for row in rows["assignments"] if row["user_id"] != own}
        return {
            table: [
                row
                for row in found
                if row.get("assignment_id") in theirs or row.get("user_id") not in (own, None)
            ]
            for table, found in rows.items()
        } | {table: rows[table] for table in ("paper_contents", "versions")}

    client, before = client_of(name), of_others()
    for address, reply in post_everything(app, project, client, "member"):
        assert b"Private" not in reply.data, address
    assert of_others() == before


def test_the_lead_meets_no_fault_and_no_markup_anywhere(app, project, people, client_of):
    back_up_now(project)
    client = client_of("lead")
    replies = read_everything(app, project, client, "public", "member", "lead")
    assert sum(b"&lt;x-markup" in reply.data for reply in replies.values()) > 50
    secrets = [project.secret_key, people["ann"].password_hash, people["ann"].login_key]
    for address, reply in replies.items():
        assert not any(secret.encode() in reply.data for secret in secrets), address
    assert list(post_everything(app, project, client, "member", "lead"))
