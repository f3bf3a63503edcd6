"""How long planning takes, and the lead's pages, in a large study that follows a plan.

python -m benchmarks.study [--quick]
"""

from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from annotator.services.core.people import list_people
from annotator.services.core.project import Project
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study import membership
from annotator.services.study.plan import change_plan, start
from annotator.storage.tables.people import User
from annotator.web.app import create_app
from benchmarks.harness import command_line, show, timed
from benchmarks.large_project import PEOPLE, SENTENCES, large_project
from tests.support.plans import finish, make_practice
from tests.support.studies import bring_in_text, log_in


def changes(project: Project, lead: User, team: list[User]) -> None:
    """Zones are labelled already, so the plan deals the citations. Saves wait for each of these."""
    practice = bring_in_text(project, "robins")
    make_practice(project, lead, practice)
    ids = tuple(person.id for person in team)
    change_plan(project, teams={"zones": ids, "citations": ids}, pass_mark=0.8, repeat_papers=2)
    show(f"Starting the plan for {len(team)} people", f"{timed(start, project):.0f} ms")
    for person in team:
        finish(project, person, practice)
    show("Removing a person", f"{timed(membership.remove, project, PEOPLE[-1]):.0f} ms")
    draft = draft_of(project, "zones")
    draft.remove("basis", "other")
    took = timed(save_scheme, project, lead, "zones", draft.text, 1, {"basis": "other"})
    show("Merging a label that a seventh of the sentences have", f"{took:.0f} ms")


def pages(project: Project, size: str) -> None:
    def fetch(path: str) -> None:
        assert client.get(path).status_code == 200, path

    show("The job runner's upkeep after a hand-in", f"{timed(run_periodic_tasks, project):.0f} ms")
    client = log_in(create_app(project), "lead")
    took = median(timed(fetch, "/dashboard") for _ in range(9))
    show(f"Dashboard, {size}", f"{took:.0f} ms", "200 ms", took <= 200)
    for path in ("/plan", "/plan/practice", "/plan/pilot", "/plan/rounds", "/people"):
        show(path, f"{median(timed(fetch, path) for _ in range(3)):.0f} ms")


def main() -> None:
    papers = 100 if command_line(__doc__, "a tenth of the papers").quick else 1000
    with TemporaryDirectory() as folder, closing(large_project(Path(folder), papers)) as project:
        lead, *team = list_people(project)
        changes(project, lead, team)
        pages(project, f"{papers:,} papers, {papers * SENTENCES * 2:,} labels")


if __name__ == "__main__":
    main()
