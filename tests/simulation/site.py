"""The real application, reached as people reach it: through its pages and its API."""

import json
import re
import shutil
from io import BytesIO
from zipfile import ZipFile

from lxml import html
from sqlalchemy import select

from annotator.services.admin.project_folder import open_project
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.storage.scope import is_drawn
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.web.app import create_app
from annotator.worker.runner import run_waiting_jobs
from tests.simulation.model import KINDS, Work
from tests.support.studies import add_person, log_in, page_words

OBSERVER = "observer"  # a second lead, who never labels and so may see everything


def number(pattern, text):
    """The number that stands for # in the pattern, or 0 if the text does not have it."""
    found = re.search(pattern.replace("#", r"(\d+)"), text)
    return int(found[1]) if found else 0


def table(reply, column):
    """The cells of the page's table that has this column, by the head of each row."""
    rows = html.fromstring(reply.text).xpath("//table[thead/tr/th=$c]/tbody/tr", c=column)
    cells = ([" ".join(cell.text_content().split()) for cell in row] for row in rows)
    return {head: rest for head, *rest in cells}


class Site:
    def __init__(self, template, folder):
        self.project = open_project(shutil.copytree(template, folder))
        self.app = create_app(self.project)
        self.app.testing = True  # what would be a 500 is raised
        self.clients, self.ids, self.releases = {}, {}, 0

    def close(self):
        self.project.close()
        shutil.rmtree(self.project.folder)

    def add_person(self, name, role="annotator"):
        self.ids[name] = add_person(self.project, name, role).id
        self.log_in(name)

    def log_in(self, name):
        self.clients[name] = log_in(self.app, name)

    def get(self, address, who=OBSERVER, status=(200,)):
        reply = self.clients[who].get(address, follow_redirects=True)
        assert reply.status_code in status, (who, address, reply.status_code, reply.text[-800:])
        return reply

    def post(self, address, who=OBSERVER, status=(200, 303), **sent):
        reply = self.clients[who].post(address, **sent)
        assert reply.status_code in status, (who, address, reply.status_code, reply.text[-800:])
        return reply

    def attempt(self, address, who=OBSERVER, **sent):
        """Whether it was done, where a refusal is in order too."""
        return self.post(address, who, (200, 303, 400, 403, 404), **sent).status_code < 400

    def job(self, address, **sent):
        """The page that a form leads to, once its job has run."""
        waiting = self.post(address, status=(303,), **sent).location
        run_waiting_jobs(self.project)
        return self.get(waiting)

    def catch_up(self):
        """What the job runner does by itself within a few seconds."""
        run_periodic_tasks(self.project)

    def export(self, scheme, **fields):
        """The summary and the rows."""
        page = self.job("/exports", data={"scheme": scheme, "format": "jsonl", **fields})
        lines = self.get(f"{page.request.path}/file").text.splitlines()
        return page_words(page), [json.loads(line) for line in lines]

    def release(self, **fields):
        """The data card and the manifest, or None if the release was refused."""
        self.releases += 1
        page = self.job("/releases", data={"name": f"v{self.releases}", **fields})
        if page.request.path != f"/releases/v{self.releases}":
            assert "nothing was released" in page_words(page)
            return None
        with ZipFile(BytesIO(self.get(f"{page.request.path}/file").data)) as files:
            return files.read("README.md").decode(), json.loads(files.read("manifest.json"))

    def units(self, key):
        paper = self.get(f"/api/v1/papers/{key}").json
        return {name: {x["text"]: x["id"] for x in paper[kind]} for name, kind in KINDS.items()}

    def assignments(self):
        with self.project.database.read() as session:
            return {
                x.id: Work(
                    x.id, x.user.name, x.paper.key, x.scheme, x.round, x.kind, x.state, x.blind,
                    x.waived, x.replaced,
                )
                for x in session.scalars(select(Assignment).order_by(Assignment.id))
                if x.user.role != "model"
            }  # fmt: skip

    def drawn(self, scheme):
        units = select(PaperRow.key, UnitRow.key).join_from(PaperRow, UnitRow)
        with self.project.database.read() as session:
            return {"/".join(row) for row in session.execute(units.where(is_drawn(scheme)))}

    def paper_rows(self):
        with self.project.database.read() as session:
            return {row.key: row for row in session.scalars(select(PaperRow))}
