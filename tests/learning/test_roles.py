"""Suggestions before the first label, from roles alone and from the ready-made schemes."""

import re

import pytest

from annotator.authoring.ready_made import READY_MADE, ready_scheme, ready_texts
from annotator.domain.roles import ROLES, guess_role
from annotator.domain.scheme import Scheme
from annotator.learning.lexicon import FURTHER, load_lexicon, shipped_files
from annotator.learning.training import train
from annotator.services.learner.evaluation import read_labelled
from tests.support.learning.papers import CITATIONS, ZONES, guessed

ABSTRACT = {
    "Background": "Rooftop gardens are widely used to cool cities.",
    "Gap": "However, little is known about their effect in winter.",
    "Aim": "In this paper we examine how they change the need for heating.",
    "Method": "Heat flow was measured in twelve roofs using buried sensors.",
    "Result": "The results show that planted roofs lost 9% less heat.",
    "Conclusion": "We conclude that gardens insulate all year.",
}
CITING = {
    "Background": "Many ways of cooling roofs have been proposed (Varga 2016).",
    "Use": "We used the sensor of Anand (2018).",
    "Extension": "We extend the model of Okoro (2021) to snow.",
    "Contrast": "Unlike Harcourt (2014), we measure at night.",
    "Criticism": "Unfortunately, the rule of Kestrin (2009) fails to allow for wind.",
    "Future work": "In future work we plan to try the drones of Lind (2022).",
}


def of_roles(unit, roles):
    labels = [{"name": name, "role": role} for name, role in roles.items()]
    return Scheme.model_validate({"name": "ours", "unit": unit, "labels": labels})


def suggested(scheme, tmp_path, heading, paragraphs):
    file = tmp_path / "roofs.md"
    file.write_text("\n\n".join(["# Roofs", f"## {heading}", *paragraphs]), "utf-8")
    [labelled] = read_labelled([file], scheme)
    return guessed(train(scheme, ()), labelled.paper)


@pytest.mark.parametrize("unit", ROLES)
def test_the_roles_in_plain_words_are_those_that_have_rules(unit):
    files = [*shipped_files().values(), *shipped_files(FURTHER).values()]
    assert set(ROLES[unit]) == {role for each in files for role in each.roles.get(unit, ())}
    everything = of_roles(unit, {role: role for role in ROLES[unit]})
    assert set(load_lexicon(everything, {}).roles) == set(ROLES[unit])


@pytest.mark.parametrize("scheme", [ZONES, CITATIONS], ids=["zones", "citations"])
def test_further_roles_are_no_features_of_schemes_that_do_not_name_them(scheme):
    roles = {role for role in load_lexicon(scheme, {}).roles if not role.startswith("cue:")}
    assert roles == set(shipped_files()["roles.toml"].roles[scheme.unit])


def test_names_alone_suggest_the_moves_of_an_abstract(tmp_path):
    scheme = of_roles("sentence", {name: guess_role(name, "sentence") for name in ABSTRACT})
    assert suggested(scheme, tmp_path, "Abstract", [" ".join(ABSTRACT.values())]) == list(ABSTRACT)


def test_names_alone_suggest_the_functions_of_citations(tmp_path):
    scheme = of_roles("citation", {name: guess_role(name, "citation") for name in CITING})
    assert suggested(scheme, tmp_path, "Gardens", CITING.values()) == list(CITING)


@pytest.mark.parametrize(
    ("name", "heading", "between"),
    [
        ("introduction-moves", "Introduction", " "),
        ("abstract-moves", "Abstract", " "),
        ("citation-intent", "Bees", "\n\n"),
        ("polarity", "Bees", "\n\n"),
    ],
)
def test_a_ready_made_scheme_gets_most_of_its_own_exercise_right(tmp_path, name, heading, between):
    exercise = ready_texts(name)[1].partition("## Exercise")[2]
    texts = re.findall(r"^\d\. (.+)", exercise, re.MULTILINE)
    answers = re.findall(r"^\| \d (\S+)", exercise, re.MULTILINE)
    guesses = suggested(ready_scheme(name), tmp_path, heading, [between.join(texts)])
    right = [guess == answer for guess, answer in zip(guesses, answers, strict=True)]
    assert sum(right) > len(right) / 2, guesses


@pytest.mark.parametrize("name", READY_MADE)
def test_a_ready_made_scheme_is_complete(name):
    scheme, guideline = ready_scheme(name), ready_texts(name)[1]
    assert re.findall(r"^### (.+)", guideline, re.MULTILINE) == list(scheme.names)
    assert {end for step in scheme.tree for end in (step.yes, step.no)} >= set(scheme.names)
    assert len({label.colour for label in scheme.labels}) == len(scheme.labels)
    for label in scheme.labels:
        assert all([label.key, label.description, label.examples, label.cues, label.role])


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("abstract-moves", "BAC GAP PUR MTD RST CLN CTN IMP"),
        ("citation-intent", "Background Motivation Uses Extends CompareOrContrast Future"),
    ],
)
def test_the_corporas_spellings_are_known(name, spellings):
    scheme = ready_scheme(name)
    assert tuple(scheme.require(each).name for each in spellings.split()) == scheme.names
