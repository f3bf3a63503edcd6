"""What is found by its name, and so could be lost in a move without any import failing."""

from inspect import signature
from pathlib import Path

import pytest

from annotator import services
from annotator.web import views
from annotator.worker.runner import QUICK_JOBS, SLOW_JOBS, job_function

ROOMS = {each.parent.name for each in Path(services.__file__).parent.glob("*/__init__.py")}


@pytest.mark.parametrize("kind", SLOW_JOBS | QUICK_JOBS)
def test_every_kind_of_job_has_its_function(kind):
    assert list(signature(job_function(kind)).parameters) == ["project", "job"]


def test_every_view_is_in_a_room_and_has_its_routes_served(app):
    folder = Path(views.__file__).parent
    files = {each.relative_to(folder).with_suffix("").parts for each in folder.rglob("[!_]*.py")}
    served = {each.__module__ for name, each in app.view_functions.items() if name != "static"}
    assert served == {".".join((views.__name__, *parts)) for parts in files}
    assert {parts[0] for parts in files} <= ROOMS
