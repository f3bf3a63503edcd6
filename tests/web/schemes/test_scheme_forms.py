"""Making and editing a whole scheme without its file."""

import pytest

from annotator.services.core.schemes import get_guideline, get_scheme
from annotator.services.study.assignments import assign
from tests.support.label_sets import add_scheme
from tests.support.studies import form_of, give_labels, run, submit

SHEET = (
    "Move\tStep\tPlain name\tDefinition\tExample\r\n"
    "Territory\t1a\tCentrality\tSays that it matters.\tOwls matter.\r\n"
    "\t1b\tPrevious research\tReviews other work.\t\r\n"
    "Niche\t2a\tGap\tNames what is unknown.\t\r\n"
)


def page(client, part, name="zones"):
    return client.get(f"/schemes/{name}/edit/{part}")


def save(client, part, typed, name="zones"):
    reply = submit(client, page(client, part, name), "Save", **typed)
    assert reply.status_code == 303, reply.text
    return reply


@pytest.fixture
def steps(client):
    typed = {"name": "steps", "labels": SHEET, "multiple": "yes"}
    submit(client, client.get("/schemes"), "Make the scheme", **typed)
    return "steps"


def test_a_pasted_sheet_makes_a_scheme_with_groups_roles_and_a_guideline(project, client, steps):
    scheme = get_scheme(project, steps)
    assert (scheme.multiple, scheme.groupings[scheme.menu]) == (
        True,
        {"Territory": ("1a", "1b"), "Niche": ("2a",)},
    )
    assert [(x.title, x.key, x.role) for x in scheme.labels] == [
        ("Centrality", "1", "importance"),
        ("Previous research", "2", "other"),
        ("Gap", "3", "gap"),
    ]
    assert "### 1a\n\nSays that it matters.\n\n> Owls matter." in get_guideline(project, steps).text
    assert "were read as group, name, title" in client.get("/schemes/steps").text


def test_pasting_again_adds_and_changes_labels_and_keeps_their_colours(project, client):
    before = get_scheme(project, "zones")
    save(client, "paste", {"labels": "Name\tGroup\tExample\naim\tUs\tWe ask.\nResult\tUs\t"})
    after = get_scheme(project, "zones")
    assert after.labels[0].examples == (*before.labels[0].examples, "We ask.")
    assert after.labels[1:-1] == before.labels[1:]
    assert after.groupings[after.menu]["Us"] == ("AIM", "Result")
    assert after.labels[-1].colour not in [each.colour for each in before.labels]


@pytest.mark.parametrize("name", ["zones", "citations"])
def test_saving_a_form_as_it_stands_makes_no_version(client, name):
    for part in ("overview", "groups", "tree"):
        save(client, part, {}, name)
    assert "version 2" not in client.get(f"/schemes/{name}/versions").text


def test_the_overview_sets_the_title_the_order_and_the_rules(project, client):
    typed = {"title": "Ours", "description": "", "multiple": "yes", "exclusive:neut": "yes"}
    typed |= {"place:neut": "0", "name:weak": "better", "role:pbas": "use"}
    typed |= {"kappa:0": "", "source:0": "", "kappa:3": "0,5", "source:3": "Li (2020)"}
    save(client, "overview", typed, "citations")
    scheme = get_scheme(project, "citations")
    assert (scheme.title, scheme.description, scheme.multiple) == ("Ours", "", True)
    assert (scheme.names[:2], scheme.labels[0].exclusive) == (("Neut", "better"), True)
    assert list(scheme.groupings["top-level"]) == ["Neutral", "Weak", "Contrast", "Positive"]
    assert scheme.by_id["pbas"].role == "use"
    assert [each.kappa for each in scheme.published] == [0.76, 0.75, 0.5]
    assert (scheme.tree[2].yes, len(scheme.tree)) == ("better", 12)  # once a question's id
    assert "# The citation map" in (project.folder / "schemes/citations.toml").read_text("utf-8")


def test_an_unused_scheme_can_change_what_it_labels(project, client, steps):
    save(client, "overview", {"unit": "citation", "name:1a": "Use"}, steps)
    scheme = get_scheme(project, steps)
    assert (scheme.unit, [each.role for each in scheme.labels]) == ("citation", ["use", "", ""])


def test_groupings_are_made_renamed_and_removed(project, client):
    typed = {"name:attribution": "whose", "name:summary": "", "name:": "Two", "menu": "of:"}
    save(client, "groups", typed | {"group::aim": "Us", "group::own": "Us"})
    scheme = get_scheme(project, "zones")
    assert (list(scheme.groupings), scheme.menu) == (["whose", "Two"], "Two")
    assert (scheme.groupings["Two"]["Us"], scheme.grouping("Two")["BASIS"]) == (
        ("AIM", "OWN"),
        "BASIS",
    )
    assert (scheme.published[1].grouping, scheme.labels[0].colour) == ("whose", "#cc79a7")
    save(client, "groups", {"recolour": "yes", "name:whose": ""})
    scheme = get_scheme(project, "zones")
    assert (len(scheme.published), scheme.labels[0].colour) == (1, "#56b4e9")


def test_a_tree_is_made_given_a_new_start_and_removed(project, client, steps):
    save(client, "tree", {"question:1": "Cites?", "yes:1": "label:1b", "no:1": "label:1a"}, steps)
    save(client, "tree", {"question:2": "A gap?", "yes:2": "label:2a", "no:2": "1"}, steps)
    first, second = get_scheme(project, steps).tree
    assert (first.question, first.yes, first.no, second.yes) == ("A gap?", "2a", second.id, "1b")
    save(client, "tree", {"question:1": "", "question:2": ""}, steps)
    assert get_scheme(project, steps).tree == ()


@pytest.mark.parametrize(
    ("part", "typed", "cause"),
    [
        ("tree", {"no:6": "4"}, "go round in a circle, from 4 to 5 to 6 to 4."),
        ("tree", {"question:2": ""}, "Question 2 is empty. Choose where “no” leads in question 1."),
        ("tree", {"no:3": "label:own"}, "No answer leads to questions 1 and 4"),
        ("groups", {"group::aim": "Us"}, "A new grouping needs a name"),
        ("groups", {"name:attribution": "summary"}, "Two groupings are called “summary”"),
        ("overview", {"kappa:0": "71"}, "a kappa from -1 to 1"),
        ("overview", {"name:aim": "OWN"}, "Two labels have the name or other spelling “own”"),
        ("overview", {"name:aim": "A; B", "multiple": "yes"}, "“A; B” has a semicolon"),
        ("paste", {"labels": "x" * 61}, "is too long"),
    ],
)
def test_a_mistake_is_told_in_the_forms_words_and_loses_nothing(client, part, typed, cause):
    reply = submit(client, page(client, part), "Save", **typed)
    assert (reply.status_code, cause in reply.text, ".toml" in reply.text) == (400, True, False)
    assert typed.items() <= dict(form_of(reply, "Save").form_values()).items()


def test_several_labels_cannot_be_unticked_while_units_have_them(project, ann, paper, client):
    add_scheme(project)
    assign(project, [paper], "ann", "moves")
    give_labels(project, ann, paper, ["Method; Result"], "moves")
    reply = submit(client, page(client, "overview", "moves"), "Save", multiple="")
    assert "A sentence was given several labels 1 time" in reply.text
    assert get_scheme(project, "moves").multiple


def test_a_stale_form_undoes_nothing_and_keeps_what_was_typed(project, client):
    stale = page(client, "overview")
    save(client, "overview", {"name:basis": "SUPPORT"})
    save(client, "paste", {"labels": "NEW"})
    refused = submit(client, stale, "Save", title="Mine")
    assert (refused.status_code, "Somebody changed this scheme" in refused.text) == (400, True)
    submit(client, refused, "Save")
    scheme = get_scheme(project, "zones")
    assert (scheme.title, scheme.names[-3:]) == ("Mine", ("SUPPORT", "OTHER", "NEW"))


def test_a_new_label_is_guessed_unless_the_lead_says_otherwise(project, client, steps):
    save(client, "label", {"name": "Purpose", "exclusive": "yes"}, steps)
    save(client, "label", {"name": "Method", "role": "", "plain": "yes"}, steps)
    added = get_scheme(project, steps).labels[3:]
    assert [(x.role, x.exclusive, x.plain) for x in added] == [
        ("aim", True, False),
        ("", False, True),
    ]
    assert len({each.colour for each in get_scheme(project, steps).labels}) == 5


def test_the_command_makes_a_scheme_of_several_labels(project):
    run(project, "scheme", "new", "m", "--unit", "sentence", "--labels", "Aim,Gap", "--multiple")
    assert get_scheme(project, "m").require("gap; aim").name == "Aim; Gap"
    assert "one label or more" in get_guideline(project, "m").text
