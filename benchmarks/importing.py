"""Time and memory of `annotator import` for ten times the papers, and labels across versions.

python -m benchmarks.importing [--quick], with ANNOTATOR_CORPORA naming the data folder.
"""

import json
import re
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2 as pdfium

from annotator.domain.revision import fresh_ids
from annotator.importers.batch import read_file
from annotator.revising.paper_versions import replacement
from annotator.services.admin.project_folder import create_project
from benchmarks.commands import Cost, measured
from benchmarks.harness import command_line, corpus_path

LEAST_PAGES = 8  # so that there are pages of running text to shuffle


def page_order(pages: pdfium.PdfDocument, number: int) -> list[int]:
    """For each number, another order of the four early pages that end most sentences."""

    def sentences(index: int) -> int:
        return len(re.findall(r"[a-z]{4}\.\s+[A-Z]", pages[index].get_textpage().get_text_range()))

    chosen = sorted(sorted(range(1, LEAST_PAGES - 2), key=sentences)[-4:])
    swaps = dict(zip(chosen, list(permutations(chosen))[number], strict=True))
    return [swaps.get(index, index) for index in range(len(pages))]


def write_copy(source: Path, folder: Path, number: int) -> None:
    """With its text changed a little, since the same content again would not be stored."""
    target = folder / f"{number}-{source.name}"
    if source.suffix == ".pdf":
        document, pages = pdfium.PdfDocument.new(), pdfium.PdfDocument(source)
        document.import_pages(pages, page_order(pages, number))
        document.save(target)
    else:
        added = f"<body><p>This is copy {number}.</p>".encode()
        target.write_bytes(source.read_bytes().replace(b"<body>", added, 1))


def import_copies(sources: Sequence[Path], copies: int) -> tuple[int, Cost]:
    """How many papers the command stored, and what it cost."""
    with TemporaryDirectory() as scratch:
        project, papers = Path(scratch, "project"), Path(scratch, "papers")
        create_project(project).close()
        papers.mkdir()
        for number in range(copies):
            for source in sources:
                write_copy(source, papers, number)
        cost = measured(project, ["import", papers, "--json"])
    return json.loads(cost.output)["new_papers"], cost


def scale(name: str, sources: Sequence[Path], copies: int) -> None:
    """A copy that reads like another is parsed but not stored, so both numbers are given."""
    costs = []
    for number in (copies, 10 * copies):
        stored, cost = import_copies(sources, number)
        costs.append(cost)
        print(f"{name}: {number * len(sources)} files, {stored} papers stored: ", end="")
        print(f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)
    few, many = costs
    print(f"  time {many.seconds / few.seconds:.1f} times (target 11 or less), ", end="")
    print(f"memory {many.megabytes / few.megabytes:.2f} times (target flat)", flush=True)


def versions(twins: Sequence[tuple[Path, Path]]) -> None:
    """Of a PDF's units, those whose labels would stay or move when its JATS replaces it."""
    placed, units = {"s": 0, "c": 0}, {"s": 0, "c": 0}
    for pair in twins:
        old, new = (read_file(path)[0].paper for path in pair)
        change = replacement(old, new, fresh_ids(old.units_by_id), "")
        for key in old.units_by_id:
            units[key[0]] += 1
            placed[key[0]] += key in change.moves or key not in change.revision.successors
    for letter, kind in (("s", "sentences"), ("c", "citations")):
        print(f"{len(twins)} PDFs replaced by JATS: ", end="")
        print(f"{placed[letter]} of {units[letter]} {kind} keep their labels")


def report(quick: bool) -> None:
    pdfs, jats = (sorted(corpus_path("papers", name).iterdir()) for name in ("pdf", "jats"))
    long = [each for each in pdfs if len(pdfium.PdfDocument(each)) >= LEAST_PAGES]
    scale("PDF", long[:3] if quick else long, 1)
    scale("JATS", jats[:3] if quick else jats, 1 if quick else 5)
    versions([(one, other) for one in pdfs for other in jats if one.stem == other.stem])


def main() -> None:
    report(command_line(__doc__, "three papers of each kind").quick)


if __name__ == "__main__":
    main()
