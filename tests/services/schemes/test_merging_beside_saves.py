"""A merge of labels while people go on saving under the old name."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study.assignments import assign
from annotator.storage.integrity import history_mismatches
from tests.support.studies import add_person, bring_in_text, give_labels, labelled


def test_labels_saved_around_a_merge_all_end_up_under_the_new_name(project, lead):
    paper, team = bring_in_text(project, "moths"), [add_person(project, x) for x in ("ann", "bea")]
    for person in team:
        assign(project, [paper], person.name, "zones", blind=True)
        give_labels(project, person, paper, {"s1": "BASIS", "s2": "BASIS"})
        give_labels(project, person, paper, {"s2": "BASIS"}, shown="BASIS")
    draft, together = draft_of(project, "zones"), Barrier(3)
    draft.remove("basis", "other")

    def keep_saving(person):
        together.wait(20)
        for number in range(3, 9):
            give_labels(project, person, paper, {f"s{number}": "BASIS"}, scheme_version=1)

    with ThreadPoolExecutor() as pool:
        saving = pool.map(keep_saving, team)
        together.wait(20)
        save_scheme(project, lead, "zones", draft.text, 1, {"basis": "other"})
        list(saving)
    found = labelled(project, paper)
    assert [each.label for each in found.labels] == ["OTHER"] * 16
    assert [each.label for each in found.superseded] == ["OTHER"] * 2
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []
