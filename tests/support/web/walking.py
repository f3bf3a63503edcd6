"""Visiting every route of a project that `full_study` filled."""

import re
from itertools import product

from flask import url_for
from sqlalchemy import select

from annotator.services.admin.backups import backup_state
from annotator.storage.tables.base import all_tables
from tests.support.full_study import OTHER, PAPERS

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
WORDS["ready"] = ["polarity"]
# Behind a proxy the site has a path of its own, which no address in a page may leave.
ESCAPES = re.compile(rb"""(?:href|src|action|data-url)="/(?!sub[/"])""")
# It ends the login.
LAST = {"accounts.logout"}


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
                return sorted(session.scalars(select(all_tables().tables[ROWS[argument]].c.id)))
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
            reply = client.get(address + query, base_url="http://localhost/sub", buffered=True)
            replies[address + query] = reply
            assert not ESCAPES.search(f'href="{reply.location}"'.encode() + reply.data), address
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
