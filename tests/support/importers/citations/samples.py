"""Small papers made from a few lines, and a readable view of what was found in them."""

import re

from annotator.domain.paper import Reference
from annotator.importers.assemble import assemble
from annotator.importers.draft import Block, Draft

NUMBERED = [f"{number}. Author A, Other B. A study. J Stud. 2001;3:4–5." for number in range(1, 21)]


def block(text):
    """`^{…}` is raised."""
    raised, removed = [], 0
    for match in re.finditer(r"\^\{(.*?)\}", text):
        start = match.start() - removed
        raised.append((start, start + len(match[1])))
        removed += 3
    return Block(re.sub(r"\^\{(.*?)\}", r"\1", text), raised=tuple(raised))


def paper_of(text, references=(), **fields):
    content = (text,) if isinstance(text, Block) else tuple(map(block, text.split("\n")))
    entries = tuple(Reference(f"r{n}", entry) for n, entry in enumerate(references, 1))
    return assemble("paper", Draft(content=content, references=entries, **fields))


def cited(paper, kind="formal"):
    return [(u.text, u.citation.reference) for u in paper.citations if u.citation.kind == kind]


def sentences(paper):
    return [unit.text for unit in paper.sentences]
