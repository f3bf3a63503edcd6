"""Public corpora and real papers, which are not part of the repository."""

import os
from pathlib import Path

import pytest


def corpus(*parts):
    """A path under ANNOTATOR_CORPORA. Skips the calling test when that is not set."""
    folder = os.environ.get("ANNOTATOR_CORPORA")
    if not folder:
        pytest.skip("ANNOTATOR_CORPORA does not name a folder of public corpora")
    return Path(folder).resolve().joinpath(*parts)
