import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.learning.lexicon import shipped_files
from annotator.learning.tagging import lemma
from annotator.learning.tokens import tokenise
from tests.support.learning.papers import analysed


@pytest.mark.parametrize(
    ("text", "agent", "action"),
    [
        ("We use a radio collar.", "US", "USE"),
        ("Our model outperforms the baseline.", "US", "BETTER_SOLUTION"),
        ("Varga (2016) argues that lamps matter.", "THEM", "ARGUMENTATION"),
        ("Varga (2016), however, ignores noise.", "THEM", "PROBLEM"),
        ("The effect was first measured by Okafor (2019).", "THEM", "RESEARCH"),
        ("Many researchers have studied dawn song.", "GENERAL", "INTEREST"),
        ("Our previous work showed a shift.", "US_PREVIOUS", "PRESENTATION"),
        ("The aim of this study is to time the chorus.", "OUR_AIM", "COPULA"),
        ("This paper extends the survey.", "REF_US", "CHANGE"),
        ("The method requires two recorders.", "REF", "NEED"),
        ("They compared two parks.", "THEM_PRONOUN", "COMPARISON"),
        ("Its goal resembles ours.", "AIM_REF", "SIMILAR"),
        ("Few studies have examined winter.", "GAP", "INTEREST"),
        ("This drawback remains.", "PROBLEM", "COPULA"),
        ("This remedy avoids the noise.", "SOLUTION", "SOLUTION"),
        ("Section 3 reviews the data.", "TEXTSTRUCTURE", "TEXTSTRUCTURE"),
    ],
)
def test_agents_and_actions(text, agent, action):
    clause = analysed(text).main_clause
    assert (clause.agent, clause.action) == (agent, action)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We count the birds.", ("count", "present", "active", "", False)),
        ("The birds were counted.", ("count", "past", "passive", "", False)),
        ("It may not have been tested.", ("test", "present_perfect", "passive", "may", True)),
        ("We are building a mast.", ("build", "present_continuous", "active", "", False)),
        ("We will return in May.", ("return", "future", "active", "will", False)),
        ("They didn't find it.", ("find", "past", "active", "", True)),
        ("We found it, not by chance.", ("find", "past", "active", "", False)),
    ],
)
def test_lemma_tense_voice_modality_and_negation(text, expected):
    clause = analysed(text).main_clause
    assert (clause.lemma, clause.tense, clause.voice, clause.modal, clause.negated) == expected


def test_the_main_clause_is_the_first_with_an_agent_or_an_action():
    analysis = analysed("When robins sang, we recorded them.")
    assert [each.lemma for each in analysis.clauses][-1] == analysis.main_clause.lemma == "record"


def test_running_text_and_tokenised_text_give_the_same_words():
    def words(text):
        return [token.word for token in tokenise(text)]

    assert words("We can't analyze it (Lee, 1999).") == words("We ca n't analyse it Lee 1999 .")


@pytest.mark.parametrize(
    ("word", "expected"),
    [("studies", "study"), ("using", "use"), ("fitted", "fit"), ("corpora", "corpus")],
)
def test_lemmas(word, expected):
    assert lemma(word) == expected


def test_the_lexicons_are_as_rich_as_the_papers():
    agents, actions = shipped_files()["agents.toml"].agents, shipped_files()["actions.toml"].actions
    assert (len(agents), len(actions)) == (13, 20)
    assert sum(map(len, agents.values())) >= 168
    assert len({verb for verbs in actions.values() for verb in verbs}) >= 366


_PIECES = ["we", "is", "by", "not", ",", "(", ")", "Lee (1999)", "[3]", "used", "have", "’s", "İ"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=5), max_size=15).map(" ".join))
def test_any_text_gives_spans_inside_it(text):
    analysis = analysed(text)
    for match in analysis.matches:
        start, end = analysis.span(match.start, match.end)
        assert 0 <= start < end <= len(text)
    assert all(each.finite <= each.verb < len(analysis.words) for each in analysis.clauses)
