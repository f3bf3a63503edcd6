import pytest

from annotator.domain.errors import UserError
from annotator.learning.lexicon import load_lexicon
from annotator.learning.options import Options
from annotator.learning.training import train
from tests.support.learning.papers import ZONES, analysed, guessed, own_scheme
from tests.support.studies import small_paper


def found(pattern, text):
    analysis = analysed(text, {"ours.toml": f'[phrases]\nOURS = ["{pattern}"]'})
    spans = (analysis.span(e.start, e.end) for e in analysis.matches if e.name == "phrase=OURS")
    return max((text[start:end] for start, end in spans), key=len, default=None)


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("we ring", "Then We ringed them.", "We ringed"),
        ("our @METHOD", "See our protocol.", "our protocol"),
        ("a #JJ bird", "It is a small bird.", "a small bird"),
        ("a #JJ bird", "It is a garden bird.", None),
        ("very? old|young", "They are very young.", "very young"),
        ("^ birds", "Some birds sing.", None),
        ("take ... account", "It takes noise into account.", "takes noise into account"),
        ("take ... account", "It takes time; an account follows.", None),
        ("unlike CITE", "Unlike Varga et al. (2016), we ask.", "Unlike Varga et al. (2016)"),
    ],
)
def test_the_notation(pattern, text, expected):
    assert found(pattern, text) == expected


def test_a_project_extends_a_shipped_list():
    text = "We electroporate the cells."
    assert analysed(text).main_clause.action == ""
    own = {"ours.toml": '[actions]\nRESEARCH = ["electroporate"]'}
    assert analysed(text, own).main_clause.action == "RESEARCH"
    assert analysed("We measure it.", own).main_clause.action == "RESEARCH"


def test_a_project_writes_a_role_for_its_own_label():
    own = '[phrases]\nDAWN = ["dawn"]\n[roles.sentence.early]\nalways = -2\n"phrase=DAWN" = 6'
    model = train(own_scheme(["EARLY", "REST"], role="early"), (), Options({"ours.toml": own}))
    assert guessed(model, small_paper("wrens"))[:3] == ["EARLY", "REST", "REST"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[phrases]\nX = ["our @METHODS"]', "METHOD"),
        ('[phrases]\nX = ["very?"]', "no word at all"),
        ('[phrases]\nX = ["a|"]', "empty choice"),
        ('[phrases]\nX = ["a ... b ... c ... d ... e ... f"]', "Split it"),
        ('[roles.sentence.x]\n"phrase=FUTUR" = 1', "FUTURE"),
        ('[roles.sentence.x]\n"!headng=method" = 1', "heading"),
        ('[phrase]\nX = ["a"]', "phrases"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(text, message):
    with pytest.raises(UserError, match=rf"(?s)ours\.toml.*{message}"):
        load_lexicon(ZONES, {"ours.toml": text})


def test_a_misspelt_role_is_named_with_the_nearest():
    with pytest.raises(UserError, match="contrast"):
        load_lexicon(own_scheme(role="contrats"), {})


def test_sets_that_name_each_other_do_not_loop():
    own = {"ours.toml": '[words]\nA = ["la", "@B"]\nB = ["@A", "@A @A"]'}
    assert any(each.name == "@B" for each in analysed("la " * 60, own).matches)
