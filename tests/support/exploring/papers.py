"""Small papers with labels, for the tests of maps and summaries."""

import re
from itertools import count

from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.domain.template import shipped_scheme
from annotator.exploring.verdicts import Verdict, Verdicts

ZONES, CITATIONS = shipped_scheme("zones"), shipped_scheme("citations")


def citing(*paragraphs, id="paper", title="On robins", authors=("Ana Reyes",), year=2024):
    """`Varga (2016)` cites, `Varga (2016*)` is a self-citation, and `Varga's` is a bare name."""
    sentences, citations, references = count(1), count(1), {}

    def citation(found):
        name, year, own = found.groups()
        if not year:
            return Citation(f"c{next(citations)}", *found.span(), None, "name")
        title = f"The collected field notes of {name}"
        key = f"{name}{year}"
        references[key] = Reference(key, f"{name}. {year}. {title}.", (name,), year, title)
        return Citation(f"c{next(citations)}", *found.span(), key, is_self=bool(own))

    def sentence(text):
        found = re.finditer(r"([A-Z]\w+)(?: \((\d{4})(\*)?\)|'s)", text)
        return Sentence(f"s{next(sentences)}", text, tuple(map(citation, found)))

    body = tuple(Paragraph(tuple(map(sentence, each))) for each in paragraphs)
    sections = (Section("Introduction", body),)
    return Paper(id, title, authors, year, sections, tuple(references.values()))


def verdicts(scheme, **labels):
    """A name is gold, and a name with a confidence is the model's guess."""

    def verdict(given):
        if isinstance(given, tuple):
            return Verdict(given[0], "model", given[1])
        return Verdict(given, "gold") if isinstance(given, str) else given

    return Verdicts(scheme, {unit: verdict(given) for unit, given in labels.items()})
