"""Every route, walked as a stranger, an annotator, a blind annotator and a lead."""

import re
from itertools import product

import pytest
from flask import url_for
from sqlalchemy import delete, select

from annotator.services.backups import back_up_now, backup_state
from annotator.services.decisions import decide
from annotator.services.exploring.refresh import refresh
from annotator.services.membership import remove
from annotator.services.tokens import new_api_token
from annotator.services.upkeep import keep_up
from annotator.storage.tables.base import all_tables
from annotator.storage.tables.learning import StoredSuggestions
from tests.full_study import OTHER, PAPERS, all_rows, fill
from tests.studies import give_labels

PUBLIC = {"accounts.login", "accounts.join", "site.health"}
# Where a route's arguments come from. Any other number is tried with 1.
ROWS = {
    "assignment_id": "assignments",
    "job_id": "jobs",
    "mend_id": "mends",
    "paper_id": "papers",
    "parked_id": "parked_operations",
    "question_id": "questions",
    "user_id": "users",
}
WORDS = {"key": list(PAPERS), "scheme": ["zones", "citations"], "name": ["zones", "v1"]}
# It ends the login.
LAST = {"accounts.logout"}


@pytest.fixture
def people(project):
    return fill(project)


def permission(app, rule):
    return getattr(app.view_functions[rule.endpoint], "permission", None)


def rules(app, method, *permissions):
    return [
        rule
        for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint in LAST)
        if method in rule.methods and permission(app, rule) in permissions
    ]


def addresses(app, project, rule):
    """The rule with each row and word that it could name, anyone's."""

    def values(argument):
        if argument in ROWS:
            with project.database.read() as session:
                return session.scalars(select(all_tables().tables[ROWS[argument]].c.id)).all()
        if choices := re.search(rf"<any\(([^)]*)\):{argument}>", rule.rule):
            return re.findall(r"\w+", choices[1])
        if rule.endpoint == "backups.download":
            return [each.name for each in backup_state(project).kept] or ["none"]
        return WORDS.get(argument, [1])

    names = sorted(rule.arguments)
    with app.test_request_context():
        return [
            url_for(rule.endpoint, **dict(zip(names, chosen, strict=True)))
            for chosen in product(*map(values, names))
        ]


def read_everything(app, project, client, *permissions):
    """The reply to each address. A route without arguments is also asked about each paper."""
    replies = {}
    for rule in rules(app, "GET", *permissions):
        queries = ["", "?scheme=zones&q=among"]
        if not rule.arguments:
            queries += [f"?key={key}&paper={key}&q=among" for key in PAPERS]
        for address, query in product(addresses(app, project, rule), queries):
            reply = replies[address + query] = client.get(address + query, buffered=True)
            assert reply.status_code < 500, address + query
            assert "Content-Security-Policy" in reply.headers, address
            assert reply.headers["X-Content-Type-Options"] == "nosniff"
            if re.search("html|xml", reply.mimetype or "") and "openxml" not in reply.mimetype:
                assert b"<x-markup" not in reply.data, f"{address + query} lets text be markup"
    return replies


def post_everything(app, project, client, *permissions):
    """With nothing in the request, and with what would suit several routes."""
    fitting = {"paper": "wrens", "unit": "robins/s2", "units": [], "text": "Why?", "name": OTHER}
    fitting["edit"] = {"kind": "report", "unit": "s1"}
    for rule in rules(app, "POST", *permissions):
        for address in addresses(app, project, rule):
            for sent in ({}, {"json": fitting}):
                reply = client.post(address, **sent)
                assert reply.status_code < 500, address
                yield address, reply


def test_every_route_declares_who_may_reach_it(app):
    declared = {rule.endpoint: permission(app, rule) for rule in app.url_map.iter_rules()}
    assert [name for name, said in declared.items() if said is None] == ["static"]
    assert {name for name, said in declared.items() if said == "public"} == PUBLIC
    methods = {method for rule in app.url_map.iter_rules() for method in rule.methods}
    assert methods == {"GET", "HEAD", "OPTIONS", "POST"}, "the walk would miss the others"


def test_a_route_that_declares_nothing_is_closed_even_to_the_lead(app, lead, client_of):
    app.add_url_rule("/forgotten", view_func=lambda: "open")
    assert client_of("lead").get("/forgotten").status_code == 403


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
    keep_up(project)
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
