"""Taking citations into a paper from a file whose sentences were matched by their words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from annotator.domain.paper import Citation, Paper, Reference, in_text_order
from annotator.domain.revision import Revision, fresh_ids, with_sentences
from annotator.domain.wording import counted, listed


def adopt_citations(
    paper: Paper, given: Mapping[str, Sequence[Citation]], entries: Mapping[str, Reference]
) -> Revision:
    """`given` is by sentence, with references among `entries`. A known id replaces its citation."""
    references, new_id = list(paper.references), fresh_ids(paper.references_by_id)
    ids: dict[str | None, str] = {}
    citations = [citation for each in given.values() for citation in each]
    for key in dict.fromkeys(each.reference for each in citations if each.reference):
        # A table may name a reference by its id alone.
        same = (x for x in references if entries[key].text in (x.text, x.id))
        if (twin := next(same, None)) is None:
            references.append(twin := replace(entries[key], id=new_id("r")))
        ids[key] = twin.id
    changed = {}
    for key, new in given.items():
        old = paper.units_by_id[key].sentence
        linked = (replace(each, reference=ids.get(each.reference)) for each in new)
        both = {each.id: each for each in (*old.citations, *linked)}.values()
        changed[key] = (replace(old, citations=in_text_order(both)),)
    known = sum(each.id in paper.units_by_id for each in citations)
    added = {
        counted(len(citations) - known, "citation"): len(citations) - known,
        f"details of {counted(known, 'citation')}": known,
    }
    return Revision(
        with_sentences(replace(paper, references=tuple(references)), changed),
        f"Added {listed([words for words, n in added.items() if n])} from an imported table",
    )
