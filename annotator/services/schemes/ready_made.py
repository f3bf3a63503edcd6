"""Giving a project its own copy of a ready-made scheme."""

from itertools import chain, count
from pathlib import Path

import tomlkit

from annotator.authoring.ready_made import ready_texts
from annotator.services.core.project import Project
from annotator.services.core.schemes import list_schemes
from annotator.services.schemes.scheme_files import add_scheme, is_taken

SEVERAL = (
    "**In this study a {unit} may have several labels.** Give each one that applies, also where "
    "the rules below choose between two."
)


def free_name(project: Project, ready: str) -> str:
    """The ready-made scheme's own name, with a number after it if the project has that one."""
    names = chain([ready], (f"{ready}-{number}" for number in count(2)))
    return next(name for name in names if not is_taken(project, name))


def copy_ready_made(
    project: Project, name: str, ready: str, *, multiple: bool = False
) -> list[Path]:
    """Write the scheme `ready` and its guideline under `name`, and give their paths."""
    text, guideline = ready_texts(ready)
    document = tomlkit.parse(text)
    # Tabs and lists show titles, so a second copy must not look like the first.
    if document["title"] in {each.title for each in list_schemes(project)}:
        document["title"] = f"{document['title']} ({name.removeprefix(f'{ready}-')})"
    if multiple:
        document["multiple"] = True
        heading, _, rest = guideline.partition("\n")
        guideline = f"{heading}\n\n{SEVERAL.format(unit=document['unit'])}\n{rest}"
    return add_scheme(project, name, tomlkit.dumps(document), guideline)
