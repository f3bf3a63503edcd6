"""How well citations and sentence boundaries are found, against other people's markup."""

import json
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from lxml import etree

from annotator.domain.paper import Paper
from annotator.importers.formats import jats, scixml
from annotator.importers.source import Source
from annotator.importers.xml import Element, parse_xml
from benchmarks.harness import corpus_path
from benchmarks.pdf import Figure

Miss = str

_NOT_RUNNING = {"fig", "table-wrap", "supplementary-material", "disp-formula", "fn", "caption"}
_CONTEXT = 8  # letters after a citation that must match, so that it is found in the right place


def measure(misses: list[Miss]) -> list[Figure]:
    """Each figure's name, value and target. What went wrong is added to `misses`."""
    folder = corpus_path()
    files = {path.name: path.read_bytes() for path in sorted((folder / "papers/jats").iterdir())}
    started = time.process_time()
    papers = {name: _read_jats(data) for name, data in files.items()}
    milliseconds = 1000 * (time.process_time() - started) / len(papers)
    truth = Counter((name, *each) for name, data in files.items() for each in _marked(data))
    found = Counter((name, *each) for name, paper in papers.items() for each in _linked(paper))
    unaided = Counter(
        (name, *each)
        for name, data in files.items()
        for each in _linked(_read_jats(_without(data, "xref")))
    )
    az = [_az_spans(path) for path in sorted((folder / "az").iterdir())]
    errors = list(_boundary_errors(folder / "papers/sentence-boundaries.jsonl", papers))
    misses += errors

    def az_f(kind: str) -> float:
        marked, unmarked = (
            Counter(span for pair in az for span in pair[side] if span[0] == kind)
            for side in (0, 1)
        )
        return _f(marked, unmarked, f"az {kind}", misses)

    return [
        ("JATS: formal citations found and linked, F", _f(truth, found, "JATS", misses), ">= 0.99"),
        ("The same with the markup removed, F", _f(truth, unaided, "JATS bare", misses), ""),
        ("az with its markup removed: formal spans, F", az_f("formal"), ">= 0.96"),
        ("az with its markup removed: names without a date, F", az_f("name"), ""),
        ("az with its markup removed: self-citations, F", az_f("self"), ""),
        ("Errors on the hard sentence boundaries", len(errors), "<= 15"),
        ("CPU time to read a JATS paper, ms", round(milliseconds), ""),
    ]


def _read_jats(data: bytes) -> Paper:
    return jats.read(Source("paper.xml", "paper", data))[0].paper


def _without(data: bytes, *tags: str) -> bytes:
    root = parse_xml(data)
    etree.strip_tags(root, *tags)
    return etree.tostring(root)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))[:_CONTEXT]


def _marked(data: bytes) -> Iterator[tuple[str, str]]:
    """The publisher's citations, read apart from the importer: reference and following letters."""
    root = parse_xml(data, keep_namespaces=False)
    position = {entry.get("id"): number for number, entry in enumerate(root.iter("ref"), 1)}
    for paragraph in root.xpath("front//abstract//p | body//p | back//p"):
        if any(each.tag in (*_NOT_RUNNING, "bio") for each in paragraph.iterancestors()):
            continue
        pieces = list(_pieces(paragraph))
        for index, (rid, _) in enumerate(pieces):
            after = _letters("".join(text for _, text in pieces[index + 1 :]))
            cited = [position[name] for name in rid.split()]
            if cited and index > 1 and pieces[index - 2][0] and _is_dash(pieces[index - 1][1]):
                cited = list(range(position[pieces[index - 2][0]] + 1, cited[-1] + 1))
            yield from ((f"r{number}", after) for number in cited)


def _is_dash(text: str) -> bool:
    return text.strip() in ("-", "–", "−", "—")


def _pieces(element: Element) -> Iterator[tuple[str, str]]:
    """The paragraph's own text, each piece with the references that it cites."""
    yield "", element.text or ""
    for child in element:
        if child.get("ref-type") == "bibr":
            yield child.get("rid", ""), "".join(child.itertext())
        elif child.tag not in (*_NOT_RUNNING, "p", "tex-math"):
            yield from _pieces(child)
        yield "", child.tail or ""


def _linked(paper: Paper) -> Iterator[tuple[str, str]]:
    for paragraph in paper.paragraphs:
        for index, sentence in enumerate(paragraph.sentences):
            rest = "".join(each.text for each in paragraph.sentences[index + 1 : index + 3])
            for citation in sentence.citations:
                if citation.kind == "formal":
                    after = re.sub(r"\[formula.*?\]", "", sentence.text[citation.end :] + rest)
                    yield citation.reference or "", _letters(after)


def _az_spans(path: Path) -> list[list[tuple[object, ...]]]:
    """The exact spans that the corpus marks, and those found once all its markup is gone."""
    data = path.read_bytes()
    sides = []
    for version in (data, _without(data, "REF", "REFAUTHOR", "SURNAME", "DATE")):
        paper = scixml.read(Source(path.name, path.stem, version))[0].paper
        sides.append(
            [
                (kind, paper.id, unit.sentence.id, citation.start, unit.text)
                for unit in paper.citations
                if (citation := unit.citation)
                for kind in (citation.kind, "self")[: 1 + citation.is_self]
            ]
        )
    return sides


def _boundary_errors(path: Path, papers: dict[str, Paper]) -> Iterator[Miss]:
    """Spaces are ignored in finding a case. One that cannot be found counts as an error."""
    streams = {}
    for name, paper in papers.items():
        sentences = [_squeezed(unit.text) for unit in paper.sentences]
        streams[name] = "".join(sentences), set(accumulate(map(len, sentences)))
    for line in path.read_text("utf-8").splitlines():
        case = json.loads(line)
        text, ends = streams[case["file"]]
        left, right = _squeezed(case["left"]), _squeezed(case["right"])
        # The cases leave formulas out, so the shorter tries are for those that lie near one.
        tries = ((left[-size:], right[:size]) for size in (80, 30, 12))
        at = next((text.find(a + b) + len(a) for a, b in tries if a + b in text), None)
        if at is None or (at in ends) != case["boundary"]:
            fault = "not found" if at is None else "missed" if case["boundary"] else "false"
            yield f"boundary {fault}: {case['left'][-50:]}|{case['right'][:50]}"


def _squeezed(text: str) -> str:
    """The cases have raised and lowered figures on the line."""
    return re.sub(r"[\s\xad^_{}()]", "", unicodedata.normalize("NFKC", text))


def _f(truth: Counter, found: Counter, name: str, misses: list[Miss]) -> float:
    misses += _listed(f"{name} missed", truth - found) + _listed(f"{name} false", found - truth)
    return round(2 * (truth & found).total() / (truth.total() + found.total()), 4)


def _listed(fault: str, items: Iterable[object]) -> list[Miss]:
    return [f"{fault}: {item}" for item in items]
