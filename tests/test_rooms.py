"""What is found by its name, and so could be lost in a move without any import failing."""

from inspect import signature
from pathlib import Path

import pytest

from annotator import services
from annotator.web import views
from annotator.worker.runner import JOBS, TASKS, service

ROOMS = {each.parent.name for each in Path(services.__file__).parent.glob("*/__init__.py")}


@pytest.mark.parametrize("name", [*JOBS.values(), *TASKS])
def test_every_job_and_task_has_its_function(name):
    assert list(signature(service(name)).parameters) == ["project"] + ["job"] * (name not in TASKS)


def test_every_view_is_in_a_room_and_has_its_routes_served(app):
    folder = Path(views.__file__).parent
    files = {each.relative_to(folder).with_suffix("").parts for each in folder.rglob("[!_]*.py")}
    served = {each.__module__ for name, each in app.view_functions.items() if name != "static"}
    assert served == {".".join((views.__name__, *parts)) for parts in files}
    assert {parts[0] for parts in files} <= ROOMS
