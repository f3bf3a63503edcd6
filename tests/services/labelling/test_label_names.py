"""Labels that were given offline, and arrive after the scheme has changed."""

import pytest

from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.parked import settle, waiting
from annotator.services.schemes.scheme_editing import draft_of, get_version, save_scheme
from annotator.services.study.assignments import assign
from annotator.storage.tables.labels import ParkedOperation
from tests.support.studies import give_labels, labelled, operation


@pytest.fixture
def edit(project, paper, lead, ann):
    assign(project, [paper], "ann", "zones", blind=False)

    def save(method, *arguments, **replacements):
        draft = draft_of(project, "zones")
        getattr(draft, method)(*arguments)
        base = get_version(project, "zones", "scheme").number
        save_scheme(project, lead, "zones", draft.text, base, replacements)

    return save


def arrives(project, ann, label, **fields):
    sent = operation("robins/s1", label, **{"scheme_version": 1} | fields)
    return save_operations(project, ann, [sent])[0]["status"]


def first(project):
    return next(each for each in labelled(project, "robins").labels if each.unit == "s1")


@pytest.mark.parametrize("in_use", [True, False])
@pytest.mark.parametrize("version", [1, None])
def test_a_label_follows_several_merges_and_renames(project, ann, edit, in_use, version):
    if in_use:
        give_labels(project, ann, "robins", {"s5": "BASIS"})
    edit("change", "basis", {"name": "SUPPORT"}, {})
    edit("remove", "basis", "other", basis="other")
    edit("change", "other", {"name": "THEIRS", "aliases": []}, {})
    edit("remove", "other", "own", other="own")
    assert arrives(project, ann, "BASIS", shown="OTHER", scheme_version=version) == "saved"
    assert (first(project).label, first(project).shown) == ("OWN", "OWN")


def test_a_label_meets_the_fate_of_those_that_were_stored(project, ann, edit):
    give_labels(project, ann, "robins", {"s5": "BASIS"})
    edit("remove", "basis", "other", basis="own")
    assert arrives(project, ann, "BASIS") == "saved"
    assert first(project).label == "OWN"


def test_a_merge_of_the_stored_label_is_not_taken_for_another_tab(project, ann, edit):
    give_labels(project, ann, "robins", {"s1": "BASIS"})
    edit("remove", "basis", "other", basis="other")
    assert arrives(project, ann, "AIM", base=1) == "saved"
    assert arrives(project, ann, "OWN", base=1) == "parked"
    assert first(project).label == "AIM"


def test_a_label_since_removed_is_parked(project, ann, edit):
    edit("remove", "basis")
    assert arrives(project, ann, "BASIS") == "parked"


def test_a_label_since_split_is_parked_until_its_annotator_confirms_the_part(project, ann, edit):
    give_labels(project, ann, "robins", {"s5": "BASIS"})
    edit("split", "basis", ["BASIS", "AGREES"], basis=None)
    assert arrives(project, ann, "BASIS") == "parked"
    with project.database.read() as session:
        [parked] = waiting(session, session.query(ParkedOperation).one().assignment_id)
    settle(project, ann, parked.id, ["robins/s1"])
    assert first(project).label == "BASIS"
