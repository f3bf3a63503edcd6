"""Mistakes in a scheme, put in the words of the forms for people who never saw its file."""

import re

from pydantic_core import ErrorDetails

from annotator.domain.errors import UserError
from annotator.domain.toml_file import TomlError

_FORM_WORDS = {
    "two labels have the name or alias": "two labels have the name or other spelling",
    "the pattern": "the cue phrase",
    "its unit cannot change": "what it labels cannot change",
    "no lexicon has the role": "a label cannot be like",
}


def in_form_words(error: UserError) -> str:
    if isinstance(error, TomlError):
        # A new label's id is its name, so a bad name is reported twice.
        return " ".join(dict.fromkeys(_sentence(_problem(each)) for each in error.problems))
    return _sentence(re.sub(r"^schemes/[^/]+?\.toml: ", "", str(error)))


def _problem(error: ErrorDetails) -> str:
    if error["type"] == "string_too_short":
        return "a label needs a name"
    if error["type"] == "string_too_long":
        limit = f"A name or other spelling may have {error['ctx']['max_length']} characters"
        return f"“{error['input'][:30]}…” is too long. {limit}"
    return error["msg"].removeprefix("Value error, ")


def _sentence(text: str) -> str:
    for in_file, in_form in _FORM_WORDS.items():
        if text.startswith(in_file):
            text = in_form + text.removeprefix(in_file)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
