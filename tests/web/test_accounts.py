import re

import pytest

from annotator.services.logins import setup_link
from annotator.services.tokens import new_api_token, revoke_tokens
from annotator.storage.tables.people import User
from tests.studies import PASSWORD, add_person, csrf_token


def post(client, path, **form):
    return client.post(path, data=form | {"csrf_token": csrf_token(client, "/login")})


def test_the_setup_link_makes_one_lead_and_works_once(project, app):
    link, client = f"/join/{setup_link(project)}", app.test_client()
    assert post(client, link, name="first", password=PASSWORD).status_code == 303
    assert client.get("/people").status_code == 200
    assert post(app.test_client(), link, name="second", password=PASSWORD).status_code == 404
    assert setup_link(project) is None


def test_an_invitation_makes_an_annotator_with_a_hashed_password(project, app, lead, client_of):
    page = client_of("lead").post("/people", data={"name": "ann"}).text
    link, client = re.search(r"http://localhost(/join/\w+)", page).group(1), app.test_client()
    assert "at least 8" in post(client, link, password="short").text
    assert post(client, link, password=PASSWORD).status_code == 303
    assert client.get("/").status_code == 200
    assert client.get("/people").status_code == 403
    assert app.test_client().get(link).status_code == 404
    with project.database.read() as session:
        assert session.get(User, lead.id + 1).password_hash.startswith("scrypt:")


def test_a_form_without_its_token_changes_nothing(lead, client_of):
    client = client_of("lead")
    del client.environ_base["HTTP_X_CSRFTOKEN"]
    assert client.post("/people", data={"name": "intruder"}).status_code == 400
    assert "intruder" not in client.get("/people").text


def test_a_wrong_bearer_token_does_not_excuse_a_cookie_from_the_check(lead, client_of):
    reply = client_of("lead").post(
        "/api/v1/labels", json={"operations": []}, headers={"Authorization": "Bearer wrong"}
    )
    assert reply.status_code == 401


def test_an_api_token_works_until_it_is_revoked(project, app, lead, paper):
    headers = {"Authorization": f"Bearer {new_api_token(project, 'lead')}"}
    assert app.test_client().get(f"/api/v1/papers/{paper}", headers=headers).status_code == 200
    revoke_tokens(project, "lead")
    assert app.test_client().get(f"/api/v1/papers/{paper}", headers=headers).status_code == 401


def test_logins_pause_after_ten_failures(project, app):
    add_person(project, "ann")
    client = app.test_client()
    for _ in range(10):
        assert post(client, "/login", name="Ann", password="wrong").status_code == 401
    assert post(client, "/login", name="ann", password=PASSWORD).status_code == 429


@pytest.mark.parametrize("target", ["https://example.org/x", "//example.org/x", "/\\example.org"])
def test_a_login_never_leads_to_another_site(app, lead, target):
    reply = post(app.test_client(), f"/login?next={target}", name="lead", password=PASSWORD)
    assert re.fullmatch(r"/[\w.]+", reply.location)


def test_only_known_names_are_answered(app):
    client = app.test_client()
    assert client.get("/health", headers={"Host": "127.0.0.1:8000"}).status_code == 200
    assert client.get("/health", headers={"Host": "other.example"}).status_code == 400
