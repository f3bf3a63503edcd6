"""A project in which two people labelled one paper blind, with K = 7/15."""

from annotator.services.study.assignments import assign
from tests.support.studies import give_labels

FIRST, SECOND = ["OWN", "OWN", "AIM", "AIM"], ["OWN", "OWN", "OWN", "AIM"]
STATEMENT = "K = .47 (n = 7, N = 4, k = 2)"


def label_blind(project, paper, first, second):
    for person, labels in ((first, FIRST), (second, SECOND)):
        assign(project, [paper], person.name, "zones", blind=True)
        give_labels(project, person, paper, labels)
