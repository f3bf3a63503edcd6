from contextlib import closing

from annotator.services.accounts.logins import check_login
from annotator.services.admin.demo import create_demo, sample_labels
from annotator.services.core.people import list_people
from annotator.services.core.snapshot import open_snapshot
from annotator.services.study.assignments import list_assignments


def test_the_demo_is_ready_to_label_and_marks_who_is_simulated(tmp_path):
    project, password = create_demo(tmp_path)
    with closing(project), open_snapshot(project, "zones") as snapshot:
        visitor = check_login(project, "demo", password, "test")
        assert [each.labelled for each in list_assignments(project, visitor)] == [0] * 4
        assert [each.simulated for each in list_people(project)] == [False, True, True]
        papers = [each.paper for each in snapshot.papers]
    assert len(papers) == 6
    for paper in papers:
        assert {label.unit for label in sample_labels(paper)} == set(paper.units_by_id)
