import pytest

from tests.support.exporters.studies import labelled_study


@pytest.fixture
def study(project, lead):
    labelled_study(project, lead)
    return project


@pytest.fixture
def datasets(monkeypatch, tmp_path):
    """Hugging Face's library, kept off the network and out of the home folder."""
    for name, value in {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}.items():
        monkeypatch.setenv(name, value)
    import datasets

    return datasets
