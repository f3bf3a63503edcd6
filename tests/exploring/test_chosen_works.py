"""Choosing a cited work for a scope."""

from dataclasses import replace

from annotator.domain.paper import Reference
from annotator.services.exploring.chosen_works import find_works
from tests.support.exploring.papers import citing
from tests.support.exploring.works import cites, taken
from tests.support.studies import bring_in


def test_a_work_is_found_before_any_refresh_and_takes_what_was_counted(project):
    cites(project, "a", "Varga (2016) and Reyes (2020) sing.", "Varga's birds do.")
    cites(project, "b", "We follow Varga (2016*).", "So did Varga (2019).")
    found = find_works(project, "varga")
    assert [(work.name, *counts) for work, *counts in found] == [
        ("Varga 2016", 2, 3),
        ("Varga 2019", 1, 1),
    ]
    assert taken(project, found[0][0]) == [2, 1]
    cites(project, "c", "See Varga (2016).", text="E. Varga, The collected field notes, 2016.")
    assert taken(project) == [2, 1, 1]
    assert find_works(project, "nobody") == []


def test_a_doi_is_matched_whole_and_can_be_chosen_before_it_is_cited(project):
    cites(project, "a", "See Varga (2016).", doi="10.1000/lamp2")
    [(work, *counts)] = find_works(project, "https://doi.org/10.1000/LAMP")
    assert counts == [0, 0]
    [(other, *counts)] = find_works(project, "doi: 10.1000/lamp2")
    assert (other.name, counts) == ("Varga 2016", [1, 1])
    taken(project, work, other)
    cites(project, "b", "See Okafor (2019) and Reyes (2020).", doi="10.1000/lamp")
    cites(project, "c", "See Okafor (2019).")
    assert taken(project) == [1, 1, 0]
    assert find_works(project, "10.1000/lamp")[0][1:] == (2, 2)
    assert taken(project) == [1, 1, 1]  # the index has shown that c cites it too


def test_entries_that_say_too_little_are_not_one_work(project):
    vague = Reference("Varga2016", "Varga 2016", ("Varga",), "2016")
    for key in "ab":
        bring_in(project, replace(citing([f"{key}: Varga (2016)."], id=key), references=(vague,)))
    found = find_works(project, "varga")
    assert [counts for _, *counts in found] == [[1, 1], [1, 1]]
    assert sorted(taken(project, found[0][0])) == [0, 1]
