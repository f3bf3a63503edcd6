"""Upgrades, tried with a second format that rebuilds a table on which labels depend."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from annotator.domain.errors import UserError
from annotator.services.admin.backups import back_up_before_upgrade, backup_state
from annotator.services.admin.project_folder import create_project, open_project
from annotator.services.admin.restoring import restore
from annotator.services.study.assignments import assign
from annotator.storage.migrate import MIGRATIONS, known_formats, migrate, stored_format
from annotator.storage.tables.base import all_tables
from tests.support.studies import give_labels, labelled, run

NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{last}"

def upgrade():
    rebuild = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("papers", recreate=rebuild) as papers:
        papers.add_column(sa.Column("added", sa.Integer))
    {then}
"""


@pytest.fixture
def next_format(tmp_path, project, lead, paper):
    assign(project, [paper], "lead", "zones")
    give_labels(project, lead, paper, ["AIM", "OWN"])

    def write(then="pass"):
        folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
        text = NEXT.format(last=known_formats()[-1], then=then)
        (folder / "versions" / "9999_next.py").write_text(text, "utf-8")
        return folder

    return write


def state(project):
    with project.database.read() as session:
        columns = [each["name"] for each in inspect(session.connection()).get_columns("papers")]
        stored = stored_format(session.connection())
    return stored, "added" in columns, [each.label for each in labelled(project, "robins").labels]


def untouched():
    return known_formats()[-1], False, ["AIM", "OWN"]


def test_the_migrations_give_the_tables_that_the_code_expects(project):
    with project.database.read() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_type": False})
        assert compare_metadata(context, all_tables()) == []


def test_an_upgrade_keeps_the_labels_and_a_backup_from_before_it(project, next_format, tmp_path):
    back_up = partial(back_up_before_upgrade, project)
    migrate(project.database, back_up, migrations=next_format())
    assert state(project) == ("9999", True, ["AIM", "OWN"])
    [backup] = backup_state(project).kept
    assert backup.before_upgrade
    restore(backup.path, tmp_path / "before")
    with closing(open_project(tmp_path / "before")) as before:
        assert state(before) == untouched()


def test_nothing_is_upgraded_when_the_backup_fails(project, next_format):
    (project.data / "backups").write_text("in the way", "utf-8")
    back_up = partial(back_up_before_upgrade, project)
    with pytest.raises(UserError, match="nothing was changed"):
        migrate(project.database, back_up, migrations=next_format())
    assert state(project) == untouched()


def test_an_upgrade_that_would_strand_rows_changes_nothing(project, next_format):
    folder = next_format('op.execute("DELETE FROM units")')
    with pytest.raises(Exception, match=r"point nowhere|foreign key"):
        migrate(project.database, lambda: None, migrations=folder)
    assert state(project) == untouched()


def test_a_kill_during_an_upgrade_changes_nothing(project, next_format):
    folder = next_format('print("halfway", flush=True); input()')
    script = (
        "import sys; from pathlib import Path\n"
        "from annotator.services.core.project import Project\n"
        "from annotator.storage.migrate import migrate\n"
        "migrate(Project.at(Path(sys.argv[1])).database, list, migrations=Path(sys.argv[2]))"
    )
    words = [sys.executable, "-c", script, project.folder, folder]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as upgrading:
        assert upgrading.stdout.readline().strip() == b"halfway"
        upgrading.kill()
    assert state(project) == untouched()
    run(project, "user", "add", "next")


def test_a_newer_database_is_refused_untouched(project, next_format):
    migrate(project.database, lambda: None, migrations=next_format())
    project.close()
    before = project.database.file and project.database.file.read_bytes()
    for words in (["status"], ["serve"], ["doctor"]):
        assert "newer Annotator" in run(project, *words, status=1).output
    assert before == (project.database.file and project.database.file.read_bytes())
    assert state(project) == ("9999", True, ["AIM", "OWN"])


def test_threads_can_make_projects_side_by_side(tmp_path):
    def make(name):
        with (
            closing(create_project(tmp_path / name)) as project,
            project.database.read() as session,
        ):
            return stored_format(session.connection())

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(make, "abc")) == known_formats()[-1:] * 3
