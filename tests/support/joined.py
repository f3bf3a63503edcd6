"""A second question about each sentence, joined to the zones."""

from annotator.services.study.joining_schemes import join_schemes
from tests.support.label_sets import add_scheme

HEDGING = """
unit = "sentence"
title = "Hedging"
labels = [
    {id = "f", name = "Firm", key = "1", colour = "#56b4e9"},
    {id = "h", name = "Hedged", key = "2", colour = "#e69f00", evidence = "required"},
]
"""


def add_hedging(project, joined_to="zones"):
    add_scheme(project, "hedging", HEDGING)
    if joined_to:
        join_schemes(project, [joined_to, "hedging"])
