import pytest

from tests.support.exporters.studies import labelled_study


@pytest.fixture
def study(project, lead):
    labelled_study(project, lead)
    return project
