"""How well and how fast PDFs are read, against the publishers' JATS of the same papers."""

import re
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium

from annotator.domain.paper import Paper, Unit
from annotator.importers.formats import jats
from annotator.importers.formats.pdf import reader
from annotator.importers.source import Source
from benchmarks.harness import corpus_path

Figure = tuple[str, float, str]


@dataclass(frozen=True)
class Comparison:
    """A paper read from its PDF, against the same paper read from its JATS."""

    sentences: int
    broken: list[Unit]
    linked: int
    missed: list[Unit]
    false: list[Unit]


def words(text: str) -> tuple[str, ...]:
    """Punctuation differs between the two formats; a word cut, fused or misspelt must count."""
    bare = re.sub(r"[_^]\(?", "", text)  # only a formula's markup says that a letter is an index
    return tuple(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", bare).casefold()))


def overlap(one: str, other: str) -> float:
    first, second = set(words(one)), set(words(other))
    return len(first & second) / (min(len(first), len(second)) or 1)


def compare(read: Paper, truth: Paper) -> Comparison:
    """A citation is right if it stands in the same sentence and points to the same reference."""
    body = [unit for unit in truth.sentences if truth.sections[unit.section].kind == "body"]
    whole = {words(unit.text) for unit in read.sentences}
    twin = {
        entry.id: max(truth.references, key=lambda other: _likeness(entry.text, other.text)).id
        for entry in read.references
    }
    false = _formal(read)
    missed = []
    for wanted in _formal(truth):
        candidates = [
            (overlap(unit.sentence.text, wanted.sentence.text), unit)
            for unit in false
            if wanted.citation.reference == twin.get(unit.citation.reference, "unresolved")
        ]
        share, found = max(candidates, key=lambda pair: pair[0], default=(0, None))
        if share >= 0.7:
            false.remove(found)
        else:
            missed.append(wanted)
    broken = [unit for unit in body if words(unit.text) not in whole]
    return Comparison(len(body), broken, len(_formal(truth)) - len(missed), missed, false)


def _likeness(one: str, other: str) -> float:
    first, second = set(words(one)), set(words(other))
    return len(first & second) / len(first | second)


def _formal(paper: Paper) -> list[Unit]:
    return [unit for unit in paper.citations if unit.citation.kind == "formal"]


def whole_share(comparisons: list[Comparison]) -> float:
    return 1 - sum(len(c.broken) for c in comparisons) / sum(c.sentences for c in comparisons)


def citation_f(comparisons: list[Comparison]) -> float:
    linked = sum(c.linked for c in comparisons)
    return 2 * linked / (2 * linked + sum(len(c.missed) + len(c.false) for c in comparisons))


def source(path: Path) -> Source:
    return Source(path.name, path.stem, path.read_bytes())


def compare_twins(papers: Path) -> dict[str, Comparison]:
    twins = {path.stem: path for path in (papers / "jats").iterdir()}
    return {
        path.stem: compare(
            reader.read(source(path))[0].paper, jats.read(source(twins[path.stem]))[0].paper
        )
        for path in sorted((papers / "pdf").glob("*.pdf"))
        if path.stem in twins
    }


def read_characters_and_boxes(pdf: Source) -> None:
    document = pdfium.PdfDocument(pdf.data)
    for page in document:
        text = page.get_textpage()
        text.get_text_range()
        for index in range(text.count_chars()):
            text.get_charbox(index)
    document.close()


def seconds(work: Callable[[Source], object], pdf: Source, repeats: int) -> float:
    """The least CPU time of a few runs, which other programs disturb least."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(pdf)
        times.append(time.process_time() - start)
    return min(times)


def time_ratio(pdfs: list[Path], repeats: int) -> float:
    pairs = [
        [seconds(work, pdf, repeats) for work in (reader.read, read_characters_and_boxes)]
        for pdf in map(source, pdfs)
    ]
    return sum(ours for ours, _ in pairs) / sum(bare for _, bare in pairs)


def measure(quick: bool) -> list[Figure]:
    """Each figure's name, value and target."""
    twins = compare_twins(corpus_path("papers"))
    whole, linked = whole_share(list(twins.values())), citation_f(list(twins.values()))
    pdfs = sorted(corpus_path("papers", "pdf").glob("*.pdf"))
    ratio = time_ratio(pdfs[:3], 1) if quick else time_ratio(pdfs, 3)
    return [
        ("PDF: formal citations found and linked, F", round(linked, 4), ">= 0.95"),
        *((f"  {name}", round(citation_f([one]), 4), "") for name, one in twins.items()),
        ("PDF: share of body sentences that are whole", round(whole, 4), ">= 0.95"),
        *((f"  {name}", round(whole_share([one]), 4), "") for name, one in twins.items()),
        ("PDF: time to read, over PDFium's characters and boxes", round(ratio, 2), "<= 3"),
    ]
