"""The data card's front matter, by which Hugging Face `datasets` loads a release's folder."""

import re

import yaml

from annotator.domain.errors import UserError
from annotator.domain.export_columns import LABELS, column_type, list_columns, passage_keys
from annotator.exporters.release.facts import ReleaseFacts

# The Hub's identifiers for licences under which data is commonly released.
_LICENCES = {
    *(f"cc-by{kind}-4.0" for kind in ("", "-sa", "-nc", "-nd", "-nc-sa", "-nc-nd")),
    *(f"cc-by{kind}-3.0" for kind in ("", "-sa", "-nc", "-nc-sa", "-nc-nd")),
    *("cc0-1.0", "odc-by", "odbl", "pddl", "mit", "apache-2.0"),
}


def language_codes(text: str) -> list[str]:
    """From “en”, “en, de” or the like."""
    codes = re.findall(r"[^\s,;]+", text.lower())
    for code in codes:
        if not re.fullmatch(r"[a-z]{2,3}", code):
            raise UserError(
                f"“{code}” is not a language's ISO 639 code. Write two or three letters, such as "
                "en, or several codes with commas between them."
            )
    return list(dict.fromkeys(codes))


def front_matter(release: ReleaseFacts) -> str:
    """It has a licence only if the lead stated one."""
    loadable = [each for each in release.schemes if each.data_files]
    matter = {
        "pretty_name": release.name,
        "language": release.languages,
        "license": _licence_id(release.licence),
        "task_categories": ["text-classification"],
        "configs": [
            {
                "config_name": each.scheme.name,
                "data_files": [{"split": x, "path": path} for x, path in each.data_files.items()],
            }
            for each in loadable
        ],
        "dataset_info": [
            {
                "config_name": each.scheme.name,
                "features": [_feature(x, each.columns, release.with_text) for x in each.columns],
            }
            for each in loadable
        ],
    }
    stated = {key: value for key, value in matter.items() if value}
    return f"---\n{yaml.safe_dump(stated, sort_keys=False, allow_unicode=True)}---\n\n"


def _feature(column: str, columns: tuple[str, ...], with_text: bool) -> dict[str, object]:
    """Stated types keep the library from guessing from the first rows."""
    if column not in list_columns(columns):
        return {"name": column, "dtype": column_type(column, columns)}
    if column == LABELS:
        return {"name": column, "list": "string"}
    keys = passage_keys(with_text)
    return {"name": column, "list": [{"name": x, "dtype": column_type(x, ())} for x in keys]}


def _licence_id(licence: str) -> str:
    """The card's text has the lead's own words, whichever this gives."""
    spelling = "-".join(licence.lower().split())
    return spelling if spelling in _LICENCES or not spelling else "other"
