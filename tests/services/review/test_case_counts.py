"""The stored counts of cases follow every change, and agree with the gold."""

from sqlalchemy import event

from annotator.domain.gold import settle
from annotator.services.core.schemes import get_scheme
from annotator.services.papers.mending import mend
from annotator.services.review.decisions import decide
from annotator.services.review.disputes import Focus, count_to_settle, overview
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study.assignments import assign
from tests.support.studies import add_person, give_labels, labelled


def disagree(project, paper):
    people = [add_person(project, name) for name in ("first", "second")]
    given = (["AIM", "OWN", "OWN", "CONTRAST"], ["OWN", "BASIS", "AIM", "OTHER"])
    for person, labels in zip(people, given, strict=True):
        assign(project, [paper], person.name, "zones")
        give_labels(project, person, paper, labels)
    return people


def test_they_follow_labels_decisions_mends_and_merges(project, lead, paper):
    def to_settle():
        scheme = get_scheme(project, "zones")
        count = overview(project, lead, scheme, Focus()).counts["open"]
        assert count == len(settle(labelled(project, paper)).disputed)
        assert count == sum(count_to_settle(project, scheme).values())
        return count

    first, _ = disagree(project, paper)
    assert to_settle() == 4
    give_labels(project, first, paper, {"s1": "OWN"})
    assert to_settle() == 3
    decide(project, lead, "zones", f"{paper}/s2", "OWN")
    assert to_settle() == 2
    decide(project, lead, "zones", f"{paper}/s2", None)
    assert to_settle() == 3
    mend(project, lead, paper, {"kind": "split", "sentence": "s3", "at": 21})
    assert to_settle() == 2
    draft = draft_of(project, "zones")
    draft.remove("contrast", "other")
    save_scheme(project, lead, "zones", draft.text, 1, {"contrast": "other"})
    assert to_settle() == 1


def test_an_unchanged_paper_is_not_counted_again(project, lead, paper):
    disagree(project, paper)
    scheme, statements = get_scheme(project, "zones"), []
    before = count_to_settle(project, scheme)
    engine = project.database.engine
    event.listen(engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    assert count_to_settle(project, scheme) == before
    assert statements
    assert not any("labels." in each or "INSERT" in each for each in statements)
