"""A small study with something of everything that an export must deal with."""

import json
import shutil
from contextlib import closing, contextmanager

from annotator.services.admin.project_folder import open_project
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign
from tests.support.studies import add_person, bring_in_text, give_labels, run

ANA = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN"]
BEN = ["BACKGROUND", "OTHER", "OTHER", "OWN", "BASIS"]
FORMULA = '=HYPERLINK("x")'


def labelled_study(project, lead):
    """In `robins` s3 is adjudicated, s4 disputed, s6 has one label and s7 and s8 have none."""
    bring_in_text(project, "robins", metadata={"doi": "10.1/r", "venue": "Ibis"})
    bring_in_text(
        project, "wrens", [["We count {name} in hedges after Okafor (2019).", "-5 sang."]]
    )
    ana, ben = add_person(project, "ana"), add_person(project, "ben")
    for name in ("ana", "ben"):
        for scheme in ("zones", "citations"):
            assign(project, ["robins", "wrens"], name, scheme, True)
    give_labels(project, ana, "robins", ANA)
    give_labels(project, ben, "robins", BEN)
    give_labels(project, ana, "wrens", ["AIM", "OWN"], evidence=FORMULA, note="@lead", unsure=True)
    give_labels(project, ben, "wrens", ["AIM", "OWN"])
    give_labels(project, ana, "robins", {"c1": "Weak"}, "citations", evidence="could not separate")
    give_labels(project, ana, "robins", {"c2": "PUse"}, "citations", evidence="We use")
    give_labels(project, ben, "robins", {"c2": "PUse"}, "citations", evidence="use")
    decide(project, lead, "zones", "robins/s3", "CONTRAST")
    return ana, ben


def export(project, path, *options, scheme="zones"):
    """Gives what the command says of it."""
    return json.loads(
        run(project, "export", "--scheme", scheme, "-o", path, "--json", *options).stdout
    )


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def exported(project, *options, scheme="zones"):
    path = project.folder / "exports" / "rows.jsonl"
    export(project, path, *options, scheme=scheme)
    return read_rows(path)


@contextmanager
def new_project(empty_folder, place):
    with closing(open_project(shutil.copytree(empty_folder, place))) as project:
        yield project
