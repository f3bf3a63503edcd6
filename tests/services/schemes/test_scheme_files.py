import os

import pytest

from annotator.services.core.schemes import add_version, get_guideline, get_scheme, list_schemes
from annotator.services.labelling.operations import save_operations
from annotator.services.schemes.scheme_files import cue_problems, load_edited_files
from annotator.services.study.assignments import assign
from tests.support.studies import add_person, give_labels, labelled, operation, run


@pytest.fixture
def ann(project, paper):
    user = add_person(project, "ann")
    run(
        project, "scheme", "new", "stance", "--unit", "sentence", "--labels", "For, Against,Neither"
    )
    assign(project, [paper], "ann", "stance")
    give_labels(project, user, paper, ["For", "Against"], "stance")
    return user


def edit(project, old, new, file="schemes/stance.toml"):
    path = project.folder / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    return load_edited_files(project)


def test_a_new_scheme_has_keys_and_a_guideline_outline(project, ann):
    assert [label.key for label in get_scheme(project, "stance").labels] == ["1", "2", "3"]
    assert "### Against" in get_guideline(project, "stance").text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('cues = ["we use|"]', "empty choice"),
        ('cues = ["@NOSUCH"]', "no word set"),
        ('role = "x"', "role"),
    ],
)
def test_a_file_with_a_faulty_cue_does_not_load_and_the_doctor_says_why(project, ann, line, cause):
    [problem] = edit(project, "cues = []", line)
    assert (problem.startswith("schemes/stance.toml"), cause in problem) == (True, True)
    assert not any(each.cues or each.role for each in get_scheme(project, "stance").labels)
    assert cause in run(project, "doctor", status=1).output


def test_a_faulty_cue_that_is_stored_already_is_found(project, ann):
    text = (project.folder / "schemes/stance.toml").read_text("utf-8")
    with project.database.write() as session:
        add_version(session, "stance", "scheme", text.replace("cues = []", 'cues = ["we use|"]'))
    [problem] = cue_problems(project)
    assert "empty choice" in problem


def test_renaming_keeps_stored_labels_and_those_still_on_their_way(project, paper, ann):
    assert edit(project, 'name = "For"', 'name = "Pro"') == []
    save_operations(project, ann, [operation(f"{paper}/s3", "For", "stance")])
    labels = labelled(project, paper, "stance").labels
    assert [each.label for each in labels] == ["Pro", "Against", "Pro"]


def test_a_file_that_drops_a_label_in_use_is_refused(project, ann):
    [problem] = edit(project, '"For"', '"Pro"')
    assert 'keep id = "For"' in problem
    assert get_scheme(project, "stance").names[0] == "For"
    assert "schemes/stance.toml" in run(project, "status", status=1).stderr


def test_an_old_copy_of_a_file_does_not_undo_a_newer_version(project, ann):
    path = project.folder / "guidelines" / "stance.md"
    old = path.read_bytes()
    edit(project, "Principles", "Ground rules", "guidelines/stance.md")
    path.write_bytes(old)
    os.utime(path, (0, 0))
    load_edited_files(project)
    assert get_guideline(project, "stance").number == 2


@pytest.mark.parametrize(
    ("name", "labels", "cause"),
    [
        ("../up", "A,B", "cannot name a scheme"),
        ("zones", "A,B", "already a scheme"),
        ("one", "A", "two labels or more"),
        ("twice", "A,a", "two labels have"),
    ],
)
def test_a_scheme_that_cannot_be_made_says_why_and_writes_nothing(project, name, labels, cause):
    said = run(project, "scheme", "new", name, "--unit", "citation", "--labels", labels, status=1)
    assert cause in said.stderr
    assert len(list((project.folder / "schemes").iterdir())) == 2


def test_a_scheme_is_named_by_its_file_and_a_name_inside_may_only_repeat_that(project, ann):
    assert edit(project, 'title = "stance"', 'name = "stance"\ntitle = "Stance"') == []
    assert get_scheme(project, "stance").title == "Stance"

    [problem] = edit(project, 'name = "stance"', 'name = "opinion"')
    assert "says name = “opinion”, but its name is “stance”" in problem
    assert [each.name for each in list_schemes(project)] == ["stance", "zones", "citations"]
