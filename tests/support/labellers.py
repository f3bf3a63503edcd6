"""People who label over real HTTP and remember what the server acknowledged."""

import json
import random
import re
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode

from sqlalchemy import select

from annotator.services.accounts.tokens import new_api_token
from annotator.services.study.assignments import assign
from annotator.storage.integrity import file_damage, history_mismatches
from annotator.storage.tables.labels import Assignment, Event
from tests.support.studies import PASSWORD, add_person, operation

ZONES = ["AIM", "OWN", "OTHER", "BACKGROUND", "CONTRAST", "BASIS", "TEXTUAL"]


class Client:
    """One kept-alive connection to a server on this computer."""

    def __init__(self, port, token=None):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=90)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def ask(self, path, body=None, kind="application/json"):
        """The reply's status and text."""
        headers = self.headers | {"Content-Type": kind}
        self.connection.request("GET" if body is None else "POST", path, body, headers)
        reply = self.connection.getresponse()
        if cookie := reply.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return reply.status, reply.read().decode()

    def log_in(self, name):
        """With a cookie and a CSRF token, as a browser does."""
        self._take_csrf_token()
        form = urlencode({"name": name, "password": PASSWORD}).encode()
        assert self.ask("/login", form, "application/x-www-form-urlencoded")[0] == 303
        self._take_csrf_token()
        return self

    def _take_csrf_token(self):
        page = self.ask("/login")[1]
        self.headers["X-CSRFToken"] = re.search(r'"csrf-token" content="([^"]+)', page)[1]

    def send(self, *operations):
        return self.ask("/api/v1/labels", json.dumps({"operations": operations}).encode())

    def save(self, *operations):
        status, text = self.send(*operations)
        assert status == 200, text
        assert [each["status"] for each in json.loads(text)["results"]] == ["saved"] * len(
            operations
        ), text

    def close(self):
        self.connection.close()


class Labeller:
    """Like the page's outbox, it sends again whatever got no answer."""

    def __init__(self, project, name, paper, sentences=8):
        self.user, self.chance = add_person(project, name), random.Random(name)
        assign(project, [paper], name, "zones", blind=False)
        self.token, self.paper, self.sentences = new_api_token(project, name), paper, sentences
        self.acknowledged, self.outbox = [], []

    def label(self, client):
        self.outbox = self.outbox or [self._next(n) for n in range(self.chance.randint(1, 3))]
        client.save(*self.outbox)
        self.acknowledged += [each["note"] for each in self.outbox]
        self.outbox = []

    def _next(self, ahead):
        """Its note numbers it, so that it can be found in the history."""
        unit = f"{self.paper}/s{self.chance.randint(1, self.sentences)}"
        return operation(unit, self.chance.choice(ZONES), note=str(len(self.acknowledged) + ahead))

    def label_until_cut_off(self, port, faults):
        with closing(Client(port, self.token)) as client:
            try:
                while True:
                    self.label(client)
            except (OSError, HTTPException):
                return
            except AssertionError as fault:
                faults.append(fault)

    def stored(self, session):
        query = select(Event.note).join(Assignment).filter_by(user_id=self.user.id)
        return session.scalars(query.order_by(Event.id)).all()


@contextmanager
def labelling(labellers, port):
    """They label as fast as they can until the server is gone, which the block must see to."""
    faults = []
    threads = [
        threading.Thread(target=each.label_until_cut_off, args=(port, faults), daemon=True)
        for each in labellers
    ]
    for thread in threads:
        thread.start()
    yield
    for thread in threads:
        thread.join()
    assert faults == []


def check_nothing_is_lost(project, labellers):
    """Each acknowledged label is stored once, in order, and an unanswered request whole or not.

    Gives an id for each unanswered request that was stored.
    """
    committed = set()
    with project.database.read() as session:
        for each in labellers:
            unanswered = [sent["note"] for sent in each.outbox]
            stored = each.stored(session)
            assert stored in (each.acknowledged, each.acknowledged + unanswered)
            if stored != each.acknowledged:
                committed.add(each.outbox[0]["id"])
        assert file_damage(session.connection()) + history_mismatches(session.connection()) == []
    return committed
