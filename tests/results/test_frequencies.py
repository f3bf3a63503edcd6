"""The statistics, against arithmetic done here, statsmodels, and simulation."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom, t
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from annotator.domain.errors import UserError
from annotator.domain.suggestion import Guess
from annotator.domain.template import shipped_scheme
from annotator.domain.unit_sample import UnitSample
from annotator.results import wording
from annotator.results.frequencies import Frequencies
from annotator.results.guesses import pack_guesses, unpack_chances
from annotator.results.intervals import newcombe, wilson
from annotator.results.tables import share_table, whole_table
from annotator.results.units import UNLABELLED, CountedPaper, Sections, Units

BY_FIELD = UnitSample(seed=0, size=1, by="field", thresholds={})


def units_of(papers, fields=None):
    """Each paper is a list of label numbers, and each unit has ten words."""
    sizes = np.array([len(each) for each in papers])
    counted = [
        CountedPaper(number, f"p{number}", metadata={"field": field})
        for number, field in enumerate(fields or "x" * len(papers))
    ]
    every, label = np.arange(len(papers)), np.concatenate(papers)
    sections, none = Sections(every, ["other"] * len(papers), 10 * sizes), label < -9
    section = np.repeat(every, sizes)
    return Units(
        "sentence", ("A", "B", "C"), counted, sections, section, section, label, none, none
    )


def sampled(units, drawn, **changes):
    flags = np.isin(np.arange(len(units.label)), drawn)
    return replace(units, drawn=flags, label=np.where(flags, units.label, UNLABELLED), **changes)


def jackknifed(figure, papers):
    without = [figure(papers[:at] + papers[at + 1 :]) for at in range(len(papers))]
    count = len(papers)
    error = np.sqrt((count - 1) / count * sum((x - np.mean(without)) ** 2 for x in without))
    margin = t.ppf(0.975, count - 1) * error
    return pytest.approx((figure(papers) - margin, figure(papers) + margin))


def share_of_a(papers):
    return sum(each.count(0) for each in papers) / sum(map(len, papers))


PAPERS = np.random.default_rng(0).integers(0, 3, (12, 30)).tolist()
PAPERS = [each[: 15 + number] for number, each in enumerate(PAPERS)]


def test_a_count_has_the_jackknifes_interval_over_papers():
    found = Frequencies(units_of(PAPERS))
    a = found.group().labels["A"]
    assert (found.method, a.share, a.papers) == ("count", share_of_a(PAPERS), 12)
    assert a.interval == jackknifed(share_of_a, PAPERS)
    assert a.rate == pytest.approx(1000 * a.count / (10 * sum(map(len, PAPERS))))


def test_so_has_a_difference():
    def difference(papers):
        x, y = ([labels for labels, field in papers if field == each] for each in "xy")
        return share_of_a(x) - share_of_a(y)

    papers = list(zip(PAPERS, "xxy" * 4, strict=True))
    found = Frequencies(units_of(PAPERS, "xXy" * 4), "Field").differences(0, 1)["A"]
    assert found.value == pytest.approx(difference(papers))
    assert found.interval == jackknifed(difference, papers)


def test_a_copy_of_each_paper_does_not_narrow_the_interval():
    twice = units_of(PAPERS * 2)
    twins = [replace(each, family=f"p{each.id % 12}") for each in twice.papers]
    found = Frequencies(replace(twice, papers=twins))
    assert found.group().labels["A"].interval == jackknifed(share_of_a, PAPERS)


def test_one_paper_gives_no_interval_and_says_why():
    found = Frequencies(units_of(PAPERS[:1]))
    assert found.group().labels["A"].interval is None
    assert "needs two" in next(wording.frequency_caveats(found)).text


def test_a_comparison_names_the_groups_that_are_too_small():
    found = Frequencies(units_of(PAPERS, "x" * 6 + "y" * 5 + "z"), "field")
    assert wording.answer(found).endswith("That may be chance. Too small to compare: z.")
    assert "Fewer than 10 papers stand behind x, y, z," in wording.file_note(found)
    assert "y (115 labelled sentences in 5 papers)" in wording.pair_note(found, (0, 1))


def test_some_labels_and_no_sample_give_counts_alone():
    found = Frequencies(units_of([*PAPERS, [UNLABELLED] * 100]))
    a = found.group().labels["A"]
    assert (found.method, a.share, a.interval, a.rate) == ("count", share_of_a(PAPERS), None, None)
    assert [each.key for each in wording.frequency_caveats(found)] == ["no-sample"]


def test_wilson_and_newcombe_agree_with_statsmodels():
    first, second = wilson(7 / 40, 40), wilson(30 / 90, 90)
    assert first == pytest.approx(proportion_confint(7, 40, method="wilson"))
    assert newcombe(7 / 40, first, 30 / 90, second) == pytest.approx(
        confint_proportions_2indep(7, 40, 30, 90, method="newcomb")
    )


def population(seed=0, size=3000):
    """Two fields of unequal size and shares, and a model that is useful but overrates C."""
    chance = np.random.default_rng(seed)
    small = size // 6
    label = np.concatenate(
        [chance.choice(3, size - small, p=[0.7, 0.2, 0.1]), chance.choice(3, small)]
    )
    scores = np.exp(2.5 * np.eye(3)[label] + chance.normal(size=(size, 3)) + [0, 0, 1])
    units = units_of(label.reshape(-1, 10), "x" * (size // 12) + "y" * (size // 60))
    return units, scores / scores.sum(axis=1, keepdims=True)


def test_the_estimate_is_the_regression_estimator():
    (units, chances), drawn = population(), np.arange(0, 3000, 15)
    found = Frequencies(sampled(units, drawn, chances=chances))
    raw, variances = [], []
    for code in range(3):
        y, p = units.label[drawn] == code, chances[drawn, code]
        slope = np.clip(np.polyfit(p, y, 1)[0], 0, 1)
        raw.append(y.mean() + slope * (chances[:, code].mean() - p.mean()))
        variances.append((1 - 200 / 3000) * (y - slope * p).var(ddof=1) / 200)
    for each, share, variance in zip(
        found.group().labels.values(), raw / np.sum(raw), variances, strict=True
    ):
        size = share * (1 - share) / variance
        assert each.share == pytest.approx(share)
        low, high = np.multiply(proportion_confint(share * size, size, method="wilson"), 3000)
        assert each.interval == (np.floor(low) / 3000, np.ceil(high) / 3000)
    assert (found.method, found.group().labelled) == ("estimate", 200)
    assert found.group().saved > 100


@pytest.mark.parametrize("useless", [False, True])
def test_stratified_intervals_cover_the_truth(useless):
    (units, chances), chance = population(), np.random.default_rng(1)
    chances = chance.permutation(chances) if useless else chances
    truth, covered = np.bincount(units.label) / 3000, []
    for _ in range(300):
        drawn = [*chance.choice(2500, 100, False), *(2500 + chance.choice(500, 100, False))]
        found = Frequencies(sampled(units, drawn, chances=chances, sample=BY_FIELD))
        low, high = np.array([each.interval for each in found.group().labels.values()]).T
        covered.append((low <= truth) & (truth <= high))
    assert 0.92 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize("small", [[1], [0, 1, 1]])
def test_a_stratum_taken_whole_is_exact_and_weighs_only_as_its_size(small):
    units = units_of([[0, 2] * 50, small], ["x", "y"])
    drawn = [*range(10), *range(100, 100 + len(small))]
    found = Frequencies(sampled(units, drawn, sample=BY_FIELD), "field")
    exact = found.group(1).labels["B"]
    assert exact.share == pytest.approx(small.count(1) / len(small))
    assert exact.interval == (exact.share, exact.share)
    assert [row[4].text == "exact" for row in whole_table(found).rows] == [False] * 6 + [True] * 3
    assert found.group().labels["B"].share == pytest.approx(small.count(1) / (100 + len(small)))


def test_a_group_known_only_from_a_stratum_taken_whole_is_not_exact():
    units = units_of([[0, 0], [1] * 8, [1] * 20], "xyy")
    papers = [replace(each, year=2000 + each.id // 2) for each in units.papers]
    found = Frequencies(sampled(units, [0, 1, 10, 11], sample=BY_FIELD, papers=papers), "year")
    assert found.group(0).labels["B"].interval == pytest.approx((0, 0.8))


def test_a_label_that_a_large_stratums_sample_missed_may_still_be_there():
    units = units_of([[0, 1] * 12, [0] * 190 + [1] * 10], "xy")
    found = Frequencies(sampled(units, [*range(20), *range(24, 44)], sample=BY_FIELD))
    assert found.group().labels["B"].interval[1] > 22 / 224


def test_the_one_unlabelled_unit_may_have_any_label():
    found = Frequencies(sampled(units_of([[0] * 10]), range(9)))
    assert found.group().labels["B"].interval == pytest.approx((0, 0.1))


def test_papers_that_are_all_alike_give_no_interval():
    assert Frequencies(units_of([[0, 1, 1]] * 3)).group().labels["A"].interval is None


def test_kinds_of_section_come_in_their_usual_order():
    units = units_of([[0]] * 4)
    kinds = ["other", "conclusion", "results and discussion", "discussion"]
    found = Frequencies(replace(units, sections=replace(units.sections, kind=kinds)), "section")
    assert found.groups.names == ("results and discussion", "discussion", "conclusion", "other")


def test_a_model_that_is_always_wrong_changes_nothing():
    (units, chances), drawn = population(), np.arange(0, 3000, 15)
    wrong = Frequencies(sampled(units, drawn, chances=(1 - chances) / 2)).group()
    assert wrong.labels["A"].share == pytest.approx(np.mean(units.label[drawn] == 0))
    assert wrong.saved == 0


def test_the_queues_labels_wait_until_the_whole_sample_is_labelled():
    units = units_of([[0] * 10 + [1] * 10, [2] * 20])
    place = np.arange(40)
    whole = replace(units, drawn=(place >= 5) & (place < 15), queued=place < 10)
    whole = replace(whole, label=np.where(place < 15, units.label, UNLABELLED))
    part = replace(whole, label=np.where(place < 14, units.label, UNLABELLED))
    assert [x.count for x in Frequencies(whole).group().labels.values()] == [5, 5, 0]
    assert [x.count for x in Frequencies(part).group().labels.values()] == [0, 4, 0]
    assert "5 labelled sentences outside the sample" in wording.file_note(Frequencies(whole))
    assert "leaves out 5" in next(wording.frequency_caveats(Frequencies(part))).text


def test_a_stratum_without_labels_is_named_and_gets_no_share():
    found = Frequencies(sampled(population()[0], range(50), sample=BY_FIELD), "field")
    assert found.group(1).labels["A"].share is None
    assert "cannot be compared: no sentence of y" in wording.answer(found, (0, 1))
    assert "whose field is y" in list(wording.frequency_caveats(found))[-1].text


def test_an_estimate_speaks_only_of_the_strata_that_have_labels():
    units = units_of([[0, 0, 0, 1] * 5, [2] * 26], "xy")
    found = Frequencies(sampled(units, range(4), sample=BY_FIELD), "field")
    alone = Frequencies(sampled(units_of([[0, 0, 0, 1] * 5]), range(4)))
    assert found.group().labels == alone.group().labels
    assert wording.answer(found).startswith(
        "Leaving out papers whose field is y, the commonest label is A, with an estimated "
        "75% of 20 sentences"
    )
    table = share_table(found)
    assert table.note.startswith("Estimated for 20 sentences in 1 paper,")
    assert "nothing of 26 of the 46 sentences" in table.note
    assert "are left out: C." in table.note
    assert [table.columns, *([cell.text for cell in row] for row in table.rows)] == [
        [
            "Field",
            "Papers",
            "Sentences in scope",
            "Estimated for",
            "In the sample",
            "A (%)",
            "B (%)",
        ],
        ["x", "1", "20", "20", "4", "75.0", "25.0"],
        ["y", "1", "26", "0", "0", "–", "–"],
        ["all", "2", "46", "20", "4", "75.0", "25.0"],
    ]


@pytest.mark.parametrize(("drawn", "size", "most"), [(2, 4, 2), (2, 5, 3)])
def test_an_unseen_labels_interval_holds_every_likely_count(drawn, size, most):
    assert hypergeom.pmf(0, size, most, drawn) > 0.05 > hypergeom.pmf(0, size, most + 1, drawn)
    found = Frequencies(sampled(units_of([[0] * size]), range(drawn)))
    assert found.group().labels["B"].interval == (0, most / size)


def test_guesses_are_mentioned_only_if_they_change_a_figure():
    units, chances = population()
    few, many = (Frequencies(sampled(units, range(x), chances=chances)) for x in (9, 200))
    assert "guesses" not in wording.basis(few) + wording.model_part(few)
    assert "and the model's guesses" in wording.basis(many)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.data())
def test_any_sample_gives_shares_that_add_up_inside_their_intervals(data):
    chance = np.random.default_rng(data.draw(st.integers(0, 999)))
    papers = data.draw(st.lists(st.lists(st.integers(0, 2), min_size=1), min_size=1, max_size=9))
    units = units_of(papers, list(chance.choice(list("xyz"), len(papers))))
    drawn = np.flatnonzero(chance.random(len(units.label)) < chance.random())
    chances = chance.dirichlet([1, 1, 1], len(units.label))
    found = Frequencies(sampled(units, drawn, chances=chances, sample=BY_FIELD), "document")
    assert wording.answer(found)
    for group in map(found.group, [None, *range(len(papers))]):
        shares = [each.share for each in group.labels.values() if each.share is not None]
        assert sum(shares) == pytest.approx(min(group.labelled, 1))
        for each in group.labels.values():
            assert not each.interval or 0 <= each.interval[0] <= each.share <= each.interval[1] <= 1
            if each.interval and found.method == "estimate":
                assert (each.interval[0] == each.interval[1]) == (group.labelled == group.covered)


def test_an_unknown_column_is_refused_with_the_nearest():
    with pytest.raises(UserError, match="Did you mean “field”"):
        Frequencies(units_of(PAPERS), "feild")


def test_guesses_come_back_by_unit_and_a_new_unit_has_even_chances():
    zones = shipped_scheme("zones")
    packed = pack_guesses(zones, [(3, "s9", [Guess("OWN", 0.5), Guess("AIM", 0.25)])])
    turned = zones.model_copy(update={"labels": zones.labels[::-1]}).model_dump()
    turned = type(zones).model_validate(turned)
    new, known = unpack_chances(packed, turned, np.array([3, 3]), np.array([10, 9]))
    assert dict(zip(turned.names, known, strict=True)) == pytest.approx(
        dict.fromkeys(zones.names, 0.05) | {"OWN": 0.5, "AIM": 0.25}
    )
    assert new == pytest.approx(1 / 7)
