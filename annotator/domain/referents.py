"""Which reference each of a paper's citations means."""

from annotator.domain.paper import Paper
from annotator.domain.text import folded_words


def referents(paper: Paper) -> dict[str, str]:
    """The reference of each citation that has one, by local id.

    A bare name that fits several references means the one of them that was last cited.
    """
    found: dict[str, str] = {}
    last_of: dict[str, str] = {}  # by the last word of the first author's name
    for unit in paper.citations:
        if unit.citation and (entry := paper.references_by_id.get(unit.citation.reference or "")):
            found[unit.id] = entry.id
            last_of |= dict.fromkeys(folded_words("".join(entry.authors[:1]))[-1:], entry.id)
        elif unit.citation and unit.citation.kind == "name":
            names = [word for word in folded_words(unit.text) if word in last_of]
            if names:
                found[unit.id] = last_of[names[0]]
    return found
