import pytest

from annotator.system.file_names import windows_name


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("con", "con_"),
        ("Aux.tar.gz", "Aux_.tar.gz"),
        ("nul .txt", "nul_.txt"),
        ("con.", "con_"),
        ("COM1.pdf", "COM1_.pdf"),
        ("CONIN$", "CONIN$_"),
        ("Smith et al. ", "Smith et al"),
        ("Smith: robins?.pdf", "Smith_ robins_.pdf"),
        ("...", "_"),
        ("control of Größe v1.2.pdf", "control of Größe v1.2.pdf"),
    ],
)
def test_names_that_windows_reserves_or_alters_are_changed(given, stored):
    assert windows_name(given) == stored
