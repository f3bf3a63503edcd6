"""Search results, works, maps and summaries as JSON."""

from typing import Any

from annotator.domain.paper import unit_id
from annotator.domain.paper_json import label_json
from annotator.exploring.citation_map import Link
from annotator.services.exploring.index import CitedWork
from annotator.services.exploring.papers import PaperMap, PaperSummary
from annotator.services.exploring.search import Results

Json = dict[str, Any]


def results_json(results: Results) -> Json:
    given = "annotator" if results.person else "gold"
    return {
        "total": results.total,
        "sources": {given: results.count.labelled, "model": results.count.guessed},
        "papers": results.papers,
        "hits": [
            {
                "item": unit_id(hit.paper.key, hit.unit.id),
                "section": hit.section,
                "text": hit.unit.sentence.text,
                "citation": hit.unit.citation and hit.unit.text,
                **label_json(results.scheme, hit.label),
                "source": hit.label and ("model" if hit.is_guess else given),
            }
            for hit in results.hits
        ],
        "tenths": {
            each.label: {given: each.given, "model": each.guessed} for each in results.spreads
        },
    }


def work_json(work: CitedWork) -> Json:
    return {
        "name": work.name,
        "reference": work.reference.text,
        "doi": work.reference.doi,
        "papers": work.papers,
        "citations": work.citations,
        "self_citations": work.self_citations,
        "stances": {
            name: {"gold": count.labelled, "zone": count.inferred, "model": count.guessed}
            for name, count in work.stances.items()
        },
        "functions": {
            name: {"gold": count.labelled, "model": count.guessed}
            for name, count in work.functions.items()
        },
    }


def map_json(found: PaperMap) -> Json:
    return {
        "id": found.row.key,
        "cites": [_link_json(each) for each in found.citations.cites],
        "cited_by": [_link_json(each) for each in found.citations.cited_by],
    }


def _link_json(link: Link) -> Json:
    basis, quote = link.best.basis, link.best.quote
    return {
        "name": link.name,
        "reference": link.other.text,
        "citations": [unit_id(link.citing, each.citation) for each in link.mentions],
        "self": link.is_self,
        "stance": link.stance,
        "label": basis and basis.label,
        "source": link.best.source,
        "sentence": unit_id(link.citing, quote.sentence),
        "text": quote.text,
    }


def summary_json(found: PaperSummary) -> Json:
    return {"id": found.row.key} | {
        part: [
            {
                "sentence": unit_id(found.row.key, line.sentence),
                "text": line.text,
                "source": line.verdict.source,
            }
            for line in lines
        ]
        for part, lines in found.summary.lines.items()
    }
