"""Ann's outbox in a browser, and what came of it."""

from annotator import api
from tests.release_1.study import PASSWORD

_COLUMNS = ("item", "label", "evidence", "evidence_start", "evidence_end", "note", "unsure", "how")


def log_in(page, url, then="/"):
    page.goto(url + then)  # which asks for a login first
    page.get_by_label("Name").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(url + then)


def delivered(study):
    """Her labels on the paper that is open to her."""
    with api.open_project(study.folder) as project:
        return [
            {name: row[name] for name in _COLUMNS}
            for scheme in ("zones", "citations")
            for row in project.labels(scheme)
            if (row["annotator"], row["document"]) == ("ann", "robins")
        ]
