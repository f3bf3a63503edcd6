"""The OpenAPI description, held against the routes and against what they really answer."""

import re

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from annotator.services.core import jobs
from annotator.services.study.assignments import assign
from tests.support.label_sets import add_scheme
from tests.support.studies import add_person, operation, run


@pytest.fixture
def description(app):
    return app.test_client().get("/api/v1/openapi.json").json


def operations(description):
    return {
        (method.upper(), path): each
        for path, methods in description["paths"].items()
        for method, each in methods.items()
    }


def template(rule):
    return re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)


def closed(value):
    """The same schemas, but allowing no key that they do not describe."""
    if isinstance(value, list):
        return list(map(closed, value))
    if not isinstance(value, dict):
        return value
    shut = {"additionalProperties": False} if "properties" in value else {}
    return shut | {key: closed(each) for key, each in value.items()}


def test_it_is_valid_openapi(description):
    validate(description)


def test_it_has_each_route_with_its_permission_and_no_other(app, description):
    routes = {
        (method, template(rule)): app.view_functions[rule.endpoint].permission
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/") or rule.rule == "/health"
    }

    def permission(each):
        if each.get("security") == []:
            return "public"
        return "lead" if each["summary"].startswith("For leads.") else "member"

    assert {key: permission(each) for key, each in operations(description).items()} == routes


def test_every_route_takes_and_gives_what_is_described(
    app, description, project, lead, paper, client_of
):
    described, called = operations(description), set()
    add_person(project, "ana")
    assign(project, [paper], "ana", "zones", blind=False)
    assign(project, [paper], "ana", "citations", blind=False)
    run(project, "train")
    clients = {name: client_of(name) for name in ("ana", "lead")} | {None: app.test_client()}

    def check(value, holder, strict):
        schema = holder["content"]["application/json"]["schema"]
        schema = schema | {"components": description["components"]}
        Draft202012Validator(closed(schema) if strict else schema).validate(value)

    def call(method, path, body=None, who="ana", status=200, **query):
        rule, _ = app.url_map.bind("").match(path, method, return_rule=True)
        called.add(key := (method, template(rule)))
        each = described[key]
        assert set(query) <= {parameter["name"] for parameter in each.get("parameters", [])}
        assert (body is not None) == ("requestBody" in each)
        if body is not None:
            check(body, each["requestBody"], strict=True)
        reply = clients[who].open(path, method=method, json=body, query_string=query)
        assert reply.status_code == status, reply.text
        error = description["components"]["responses"]["Error"]
        check(reply.json, each["responses"].get(str(status), error), "scripts" in each["tags"])
        return reply.json

    call("GET", "/health", who=None)
    call("GET", "/api/v1/openapi.json", who=None)
    call("GET", f"/api/v1/papers/{paper}", who=None, status=401)
    call("GET", "/api/v1/papers/none", status=404)
    sent = [
        operation(f"{paper}/s3", "CONTRAST", evidence="could not"),
        operation(f"{paper}/s3", "OWN", base=0),
        operation(f"{paper}/s1", "No such label"),
    ]
    results = call("POST", "/api/v1/labels", {"operations": sent})["results"]
    assert [each["status"] for each in results] == ["saved", "parked", "refused"]
    assert call("GET", f"/api/v1/papers/{paper}", scheme="citations")["suggestions"]
    read = call("GET", f"/api/v1/papers/{paper}", scheme="zones")
    assert read["suggestions"] and read["labels"]

    add_scheme(project)
    assign(project, [paper], "ana", "moves")
    passages = {"text": "could not", "label": "Gap", "more": [{"text": "lamps", "label": "Aim"}]}
    several = {"id": "set", "unit": f"{paper}/s3", "scheme": "moves", "labels": ["Aim", "Gap"]}
    call("POST", "/api/v1/labels", {"operations": [several | {"evidence": passages}]})
    [saved] = call("GET", f"/api/v1/papers/{paper}", scheme="moves")["labels"].values()
    assert (saved["labels"], len(saved["evidence"]["more"])) == (["Gap", "Aim"], 1)

    [first, *_] = call("GET", "/api/v1/schemes/citations/units", who="lead")["units"]
    guesses = [{"unit": first["item"], "label": x, "evidence": "recorded"} for x in ("Weak", "No")]
    body = {"scheme": "citations", "model": "gpt", "predictions": guesses}
    assert len(call("POST", "/api/v1/predictions", body, "lead")["refused"]) == 1
    run(project, "model", "show", "gpt", "--scheme", "citations")
    assert call("GET", f"/api/v1/papers/{paper}", scheme="citations")["shown_by"] == "gpt"

    own = f"/api/v1/assignments/{read['assignment']['id']}"
    unit = {"scheme": "zones", "unit": f"{paper}/s3"}
    call("GET", "/api/v1/login")
    [parked] = call("GET", own, after=0)["parked"]
    call("POST", f"/api/v1/parked/{parked['id']}", {"units": []})
    call("GET", f"{own}/suggestions")
    call("GET", f"{own}/paper")
    call("POST", f"{own}/visit")
    call("POST", f"{own}/finish")
    call("GET", "/api/v1/schemes/zones/stream", after=0)
    call("POST", "/api/v1/schemes/zones/stream/hand-in")
    call("POST", "/api/v1/schemes/zones/queue", {"more": False})
    call("POST", f"{own}/questions", {"unit": unit["unit"], "text": "Is this a contrast?"})
    call("GET", "/api/v1/schemes/zones/guideline")
    call("GET", "/api/v1/schemes/zones/my-labels", q="survey")
    call("POST", "/api/v1/mends", {"paper": paper, "edit": {"kind": "join", "sentence": "s6"}})
    call("GET", "/api/v1/mends", paper=paper)
    call("POST", f"{own}/hand-in")
    call("POST", "/api/v1/decisions", unit | {"label": "OTHER"}, status=403)
    call("POST", "/api/v1/decisions", unit | {"label": "OTHER"}, "lead")
    call("POST", "/api/v1/examples", unit, "lead")
    call("GET", f"/api/v1/jobs/{jobs.submit(project, lead, 'export', {}).id}", who="lead")
    assert called == set(described)
