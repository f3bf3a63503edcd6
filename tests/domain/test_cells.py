from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.cells import protect, unprotect


@settings(derandomize=True)
@given(st.text("'=+-@\t\r a"))
def test_any_text_comes_back_and_never_begins_like_a_formula(text):
    assert unprotect(protect(text)) == text
    assert not protect(text).startswith(tuple("=+-@\t\r"))


def test_ordinary_text_is_left_alone():
    assert protect("'Tis a-b") == unprotect("'Tis a-b") == "'Tis a-b"
