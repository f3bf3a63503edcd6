"""Papers and evidence in the public JSON shapes of `inspect`, `predict` and the HTTP API."""

from dataclasses import replace
from typing import Any

from annotator.domain.document import Document
from annotator.domain.evidence import Evidence
from annotator.domain.findings import paper_concerns
from annotator.domain.language import joined
from annotator.domain.paper import Paper, unit_id
from annotator.domain.scheme import Scheme


def with_warnings(document: Document) -> Paper:
    """Its paper, with all that an import would flag."""
    found = paper_concerns(document.paper, document.format)
    return replace(document.paper, warnings=(*document.warnings, *found))


def paper_json(paper: Paper) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.title,
        "authors": list(paper.authors),
        "year": paper.year,
        "language": paper.language,
        "metadata": dict(paper.metadata),
        "warnings": list(paper.warnings),
        "abstract": joined(
            unit.text for unit in paper.sentences if paper.sections[unit.section].kind == "abstract"
        ),
        "sections": [
            {"title": each.title, "level": each.level, "kind": each.kind, "excluded": each.excluded}
            for each in paper.sections
        ],
        "paragraphs": [
            {"section": index, "kind": paragraph.kind, "text": paragraph.text}
            for index, section in enumerate(paper.sections)
            for paragraph in section.paragraphs
        ],
        "sentences": [
            {
                "id": unit_id(paper.id, unit.id),
                "section": paper.sections[unit.section].title,
                "paragraph": unit.paragraph,
                "text": unit.text,
                **({"page": unit.sentence.page} if unit.sentence.page else {}),
            }
            for unit in paper.sentences
        ],
        "references": [
            {
                "id": each.id,
                "text": each.text,
                "authors": list(each.authors),
                "year": each.year,
                "title": each.title,
                "doi": each.doi,
                "label": each.label,
            }
            for each in paper.references
        ],
        "citations": [
            {
                "id": unit_id(paper.id, unit.id),
                "sentence": unit_id(paper.id, unit.sentence.id),
                "start": citation.start,
                "end": citation.end,
                "text": unit.text,
                "reference": citation.reference,
                "kind": citation.kind,
                "self": citation.is_self,
            }
            for unit in paper.citations
            if (citation := unit.citation)
        ],
    }


def page_json(paper: Paper) -> dict[str, Any]:
    """For the pages that draw a paper. They show no metadata, and some of it may be private."""
    return paper_json(paper) | {"metadata": {}}


def label_json(scheme: Scheme, name: str | None) -> dict[str, Any]:
    """A unit's value as `label`, and also as the list `labels` where it may have several."""
    listed = {"labels": list(scheme.split(name)) if name else []} if scheme.multiple else {}
    return {"label": name, **listed}


def evidence_json(evidence: Evidence | None, paper: str) -> dict[str, Any] | None:
    if evidence is None:
        return None
    passage: dict[str, Any] = {
        "text": evidence.text,
        "sentence": evidence.sentence and unit_id(paper, evidence.sentence),
        "start": evidence.start,
        "end": evidence.end,
    }
    if evidence.label:
        passage["label"] = evidence.label
    if evidence.more:
        passage["more"] = [evidence_json(each, paper) for each in evidence.more]
    return passage
