"""Turning a reader's draft into a paper with numbered sentences, references and citations."""

from dataclasses import replace
from itertools import count

from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence
from annotator.importers.draft import Draft, Heading
from annotator.importers.normalise import clean, normalise
from annotator.importers.sentences import split


def assemble(paper_id: str, draft: Draft) -> Paper:
    ids = {each.id: f"r{number}" for number, each in enumerate(draft.references, 1)}
    s, c = count(1), count(1)
    parts: list[tuple[Heading, list[Paragraph]]] = []
    for item in draft.content:
        if isinstance(item, Heading):
            parts.append((item, []))
            continue
        block = normalise(item)
        if not block.text:
            continue
        if not parts:
            parts.append((Heading(""), []))
        if block.kind != "text":
            parts[-1][1].append(Paragraph((), block.kind, block.text))
            continue
        sentences = tuple(
            Sentence(
                f"s{next(s)}",
                block.text[start:end],
                tuple(
                    Citation(f"c{next(c)}", m.start - start, m.end - start, ids.get(r), m.kind)
                    for m in block.marks
                    if start <= m.start < m.end <= end
                    for r in m.references or ("",)
                ),
            )
            for start, end in block.sentences or split(block.text)
        )
        parts[-1][1].append(Paragraph(sentences))
    return Paper(
        paper_id,
        clean(draft.title),
        draft.authors,
        draft.year,
        tuple(Section(clean(h.title), tuple(p), h.level, h.kind) for h, p in parts),
        tuple(replace(each, id=ids[each.id]) for each in draft.references),
        draft.metadata,
    )
