"""Measurements of the product, each run as `python -m benchmarks.NAME`."""

import os

os.environ.pop("ANNOTATOR_DATABASE_URL", None)  # generated labels must never reach a real study
