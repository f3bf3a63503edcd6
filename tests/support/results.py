"""A small study of two disciplines, for the tests of results."""

from dataclasses import replace

from annotator.domain.document import ImportedLabel
from annotator.services.importing.label_mapping import ImportOptions
from tests.support.studies import SENTENCES, bring_in, small_paper

BIRDS = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "OWN"]
BATS = ["BACKGROUND", "BACKGROUND", "BACKGROUND", "AIM", "OWN", "OWN", "OWN", "OWN"]


def add_paper(project, name, gold=(), discipline="birds", year=2020, **options):
    """Its words are its own, so that it is nobody's likely duplicate."""
    word = name.translate(str.maketrans("0123456789", "abcdefghij"))
    text = [[f"{each} Of {word}." for each in paragraph] for paragraph in SENTENCES]
    paper = replace(small_paper(name, text), year=year, metadata={"discipline": discipline})
    labels = [ImportedLabel(f"s{at}", label) for at, label in enumerate(gold, 1) if label]
    return bring_in(project, paper, labels, ImportOptions("zones", gold=True, **options))


def add_two_disciplines(project, bats="bats"):
    for number in range(3):
        add_paper(project, f"robins{number}", BIRDS, "birds", 2011 + number)
        add_paper(project, f"noctules{number}", [*BATS[number:], *["OWN"] * number], bats, 2019)
