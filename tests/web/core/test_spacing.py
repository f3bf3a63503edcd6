"""On no page do two sentences run together."""

import re
from io import BytesIO

from flask import render_template_string
from lxml import html

from annotator.worker.runner import run_waiting_jobs
from tests.support.full_study import fill
from tests.support.web.walking import addresses, rules

INLINE = {"a", "b", "strong", "em", "i", "span", "small", "cite", "time", "mark", "bdi", "q"}
NOT_PROSE = ("script", "style", "code", "pre", "textarea")
RUN_TOGETHER = re.compile(r"\S*[a-z)”][.?!](?:\d[\d,]* [a-z]|[A-Z][a-z])\S*")


def run_together(page):
    root = html.fromstring(page)
    for element in list(root.iter(*NOT_PROSE)):
        element.clear(keep_tail=True)
    for element in root.iter():
        if element.tag not in INLINE or element.xpath("parent::nav"):  # styles space those out
            element.text, element.tail = f"\n{element.text or ''}", f"\n{element.tail or ''}"
    return RUN_TOGETHER.findall(root.text_content())


def test_the_fault_is_seen():
    page = "<p>It was read.<b>8 papers</b> came.It is 0.8 here.</p><p>So <code>a.Bc</code>.</p>"
    assert run_together(page) == ["read.8 papers", "came.It"]


def test_a_line_break_between_conditions_parts_their_sentences(app):
    source = "{% if 1 %}One.{% endif %}\n  {% if 2 %}Two.{% endif %}"
    with app.test_request_context():
        assert render_template_string(source).split() == ["One.", "Two."]


def test_no_page_runs_sentences_together(app, project, client_of):
    fill(project)
    client = client_of("lead")
    files = [(BytesIO(b"Robins sing."), "a.txt"), (BytesIO(b"no"), "b.pdf")]
    result = client.post("/imports", data={"files": files}).location
    run_waiting_jobs(project)
    assert "could not be read" in client.get(result).text
    every = rules(app, "GET", "public", "member", "lead")
    found = {}
    for address in [result, *(x for rule in every for x in addresses(app, project, rule)[:3])]:
        reply = client.get(address, buffered=True)
        if reply.mimetype == "text/html" and (faults := run_together(reply.text)):
            found[address] = faults
    assert found == {}
