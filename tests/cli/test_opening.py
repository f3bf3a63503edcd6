"""Which project a command works on."""

from annotator.services.admin.project_folder import create_project
from tests.support.studies import add_person, run


def test_an_unused_project_points_to_the_one_inside_it(project):
    assert run(project, "status").stderr == ""
    create_project(project.folder / "my-study").close()
    assert 'annotator -C "my-study"' in run(project, "status").stderr
    add_person(project, "lead", "lead")
    assert run(project, "status").stderr == ""
