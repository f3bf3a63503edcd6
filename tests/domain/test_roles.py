import pytest

from annotator.domain.roles import ROLES, guess_role


@pytest.mark.parametrize(
    ("unit", "name", "role"),
    [
        ("sentence", "Research aims", "aim"),
        ("sentence", "M2: Establishing a niche", "gap"),
        ("sentence", "Occupying the niche", "aim"),
        ("sentence", "establishing_a_territory", "background"),
        ("sentence", "PriorWork", "other"),
        ("sentence", "METHODS", "method"),
        ("sentence", "Future research", "future"),
        ("sentence", "Hedged", "hedge"),
        ("sentence", "Not hedged", ""),
        ("sentence", "Unhedged", ""),
        ("sentence", "Claim", ""),
        ("sentence", "Other", ""),
        ("citation", "CompareOrContrast", "contrast"),
        ("citation", "Contrast", "difference"),
        ("citation", "Method", "use"),
        ("citation", "Useless", ""),
        ("citation", "Not used", ""),
        ("citation", "Disagrees", "criticism"),
        ("citation", "Agrees", "support"),
        ("citation", "Positive", "positive"),
        ("citation", "", ""),
    ],
)
def test_a_role_is_guessed_from_a_name(unit, name, role):
    assert guess_role(name, unit) == role
    assert role in ("", *ROLES[unit])


def test_the_title_speaks_where_the_name_is_a_code():
    assert guess_role("M2S1", "sentence", "Indicating a gap") == "gap"
    assert guess_role("Method", "sentence", "How the results were got") == "method"
