"""A scheme that gives a sentence several labels."""

from annotator.services.schemes.scheme_files import load_edited_files

MOVES = """
unit = "sentence"
title = "Moves"
multiple = true
labels = [
    {id = "g", name = "Gap", key = "1", evidence = "required"},
    {id = "a", name = "Aim", key = "2", aliases = ["Goal"], evidence = "required"},
    {id = "m", name = "Method", key = "3"},
    {id = "r", name = "Result", key = "4"},
    {id = "n", name = "None", key = "5", exclusive = true},
]
"""


def add_scheme(project, name="moves", text=MOVES):
    (project.folder / "schemes" / f"{name}.toml").write_text(text, "utf-8")
    assert load_edited_files(project) == []
