import logging
import re

import pytest
from sqlalchemy import update

from annotator.services.accounts.logins import add_user, reset_link, setup_link
from annotator.services.accounts.tokens import new_api_token, revoke_tokens
from annotator.storage.tables.base import now
from annotator.storage.tables.people import Token, User
from annotator.worker.log import start_log
from tests.support.full_study import all_rows
from tests.support.studies import PASSWORD, add_person, csrf_token, run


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


def copy_of(client):
    other = client.application.test_client()
    name = client.application.config["SESSION_COOKIE_NAME"]
    other.set_cookie(name, client.get_cookie(name).value)
    return other


@pytest.mark.parametrize("first_reply_arrived", [True, False])
def test_a_double_click_on_continue_logs_the_person_in(project, app, lead, first_reply_arrived):
    link, client = f"/join/{add_user(project, 'ann', 'annotator')}", app.test_client()
    form = {"name": "ann", "password": PASSWORD, "csrf_token": csrf_token(client, link)}
    second = client if first_reply_arrived else copy_of(client)
    client.post(link, data=form)
    assert "My work" in second.post(link, data=form, follow_redirects=True).text
    assert second.get("/account").status_code == 200
    assert post(app.test_client(), link, name="ann", password="not her own").status_code == 404


def test_inviting_a_name_again_leaves_the_first_link_and_the_role(project, app, client):
    link = f"/join/{add_user(project, 'ann', 'annotator')}"
    assert "already invited" in client.post("/people", data={"name": "Ann", "role": "lead"}).text
    assert "already invited" in run(project, "user", "add", "ann", status=1).output
    hers = app.test_client()
    assert post(hers, link, password=PASSWORD).status_code == 303
    assert hers.get("/people").status_code == 403


def test_a_name_whose_link_has_expired_can_be_invited_again(project, client):
    add_user(project, "ann", "annotator")
    with project.database.write() as session:
        session.execute(update(Token).values(expires_at=now()))
    assert "/join/" in client.post("/people", data={"name": "ann"}).text


@pytest.mark.parametrize("cookies_have_ids", [True, False])
def test_logging_out_ends_that_cookie_and_no_other(lead, client_of, cookies_have_ids):
    here, elsewhere = client_of("lead"), client_of("lead")
    if not cookies_have_ids:
        for client in (here, elsewhere):
            with client.session_transaction() as cookie:
                del cookie["login"], cookie["came_by"]
    copy, unused_copy = copy_of(here), copy_of(here)
    assert copy.get("/people").status_code == 200
    here.post("/logout")
    for each in (copy, unused_copy):
        each.get("/login")
        assert each.get("/people").status_code == 302
    assert elsewhere.get("/people").status_code == 200
    assert post(copy, "/login", name="lead", password=PASSWORD).status_code == 303
    assert copy.get("/people").status_code == 200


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


def test_a_link_expires_and_a_new_one_replaces_it(project, app, lead):
    first, second = (f"/join/{reset_link(project, 'lead')}" for _ in range(2))
    client = app.test_client()
    assert [client.get(link).status_code for link in (first, second)] == [404, 200]
    with project.database.write() as session:
        session.execute(update(Token).values(expires_at=now()))
    assert post(client, second, password=PASSWORD).status_code == 404


def test_no_secret_is_stored_as_it_was_given(project, app, lead):
    secrets = [new_api_token(project, "lead"), reset_link(project, "lead"), "typed as a name"]
    post(app.test_client(), "/login", name=secrets[-1], password=PASSWORD)
    assert not any(secret in repr(all_rows(project)) for secret in [*secrets, PASSWORD])


def test_a_locked_out_lead_recovers_from_the_command_line(project, app, lead, client_of):
    earlier, client = client_of("lead"), app.test_client()
    for _ in range(10):
        post(client, "/login", name="lead", password="wrong")
    run(project, "user", "password", "lead", "--password-stdin", input="grüne Wiese\r\n".encode())
    assert post(client, "/login", name="lead", password="grüne Wiese").status_code == 303
    assert earlier.get("/people").status_code == 302


def test_changing_ones_password_ends_only_ones_other_logins(lead, client_of):
    here, elsewhere = client_of("lead"), client_of("lead")
    form = {"present": "wrong", "password": "another one"}
    assert "not your present password" in here.post("/account/password", data=form).text
    assert here.post("/account/password", data=form | {"present": PASSWORD}).status_code == 303
    assert here.post("/api/v1/labels", json={"operations": []}).status_code == 200
    assert elsewhere.get("/").status_code == 302


def test_people_make_and_revoke_their_own_tokens(app, lead, client_of):
    client = client_of("lead")
    token = re.search(r'id="token"[^>]*value="(\w+)', client.post("/account/tokens").text)[1]
    script = app.test_client()
    script.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    assert script.post("/api/v1/labels", json={"operations": []}).status_code == 200
    client.post("/account/tokens/revoke")
    assert script.post("/api/v1/labels", json={"operations": []}).status_code == 401


def test_a_csrf_token_that_worked_for_one_login_fails_for_another(project, lead, client_of):
    first, second = client_of("lead"), client_of("lead")
    second.environ_base["HTTP_X_CSRFTOKEN"] = first.environ_base["HTTP_X_CSRFTOKEN"]
    replies = [each.post("/api/v1/labels", json={"operations": []}) for each in (first, second)]
    assert [reply.status_code for reply in replies] == [200, 400]


def test_the_cookie_is_out_of_reach_and_cannot_be_altered(app, lead, client_of):
    client = client_of("lead")
    cookie = client.get_cookie(app.config["SESSION_COOKIE_NAME"])
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    client.set_cookie(cookie.key, cookie.value[:-5] + "aaaaa")
    assert client.get("/").status_code == 302


@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data; boundary=b"])
@pytest.mark.parametrize("address", ["/login", "/api/v1/labels"])
def test_only_a_leads_upload_may_be_large(lead, client_of, address, kind):
    reply = client_of("lead").post(address, data=bytes(17_000_000), content_type=kind)
    assert (reply.status_code, "16 MB" in reply.text) == (413, True)


def test_a_failed_request_does_not_log_its_link(app, project, lead, capsys, monkeypatch):
    secret, app.testing = reset_link(project, "lead"), False
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr("annotator.services.accounts.logins.invited", lambda *_: 1 / 0)
    monkeypatch.setattr(app.logger, "handlers", [])
    start_log()
    assert app.test_client().get(f"/join/{secret}").status_code == 500
    log = capsys.readouterr().err
    assert ("ZeroDivisionError" in log, secret in log) == (True, False)


def test_a_used_link_leads_on_to_the_login_or_to_ones_work(project, app, lead):
    link, client = f"/join/{reset_link(project, 'lead')}", app.test_client()
    post(client, link, password=PASSWORD)
    assert "You are logged in as lead" in client.get(link).text
    assert 'href="/login">Log in' in app.test_client().get(link).text
