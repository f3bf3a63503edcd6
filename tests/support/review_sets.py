"""Two people who gave a paper sets of labels, and differ on s3, s5 and s6."""

from annotator.services.study.assignments import assign
from tests.support.label_sets import add_scheme
from tests.support.studies import add_person, give_labels

# Each unit's labels, and then a label and its words for each passage.
_GIVEN = {
    "first": {
        "s1": ["None"],
        "s3": ["Gap", ("Gap", "could not"), ("Gap", "noise")],
        "s4": ["Aim; Method", ("Aim", "lamps")],
        "s5": ["Method"],
        "s6": ["None"],
    },
    "second": {
        "s1": ["None"],
        "s3": ["Gap; Aim", ("Gap", "could not"), ("Aim", "separate")],
        "s4": ["Aim; Method", ("Aim", "test"), ("Method", "we")],
        "s5": ["Result"],
        "s6": ["Result"],
    },
}


def label_twice(project, paper, blind=True):
    add_scheme(project)
    people = [add_person(project, name) for name in _GIVEN]
    for person in people:
        assign(project, [paper], person.name, "moves", blind=blind)
        for unit, (labels, *words) in _GIVEN[person.name].items():
            passages = [{"label": label, "text": text} for label, text in words]
            evidence = passages[0] | {"more": passages[1:]} if passages else None
            give_labels(project, person, paper, {unit: labels}, "moves", evidence=evidence)
    return people
