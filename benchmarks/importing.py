"""Time and memory of `annotator import` for ten times the papers, and labels across versions.

python -m benchmarks.importing [--quick], with ANNOTATOR_CORPORA naming the data folder.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2 as pdfium

from annotator.domain.revision import fresh_ids
from annotator.domain.versions import replacement
from annotator.importers.batch import read_file
from annotator.services.opening import create_project
from benchmarks.commands import measured
from benchmarks.pdf import papers_folder

SHUFFLED = list(permutations(range(1, 5)))  # orders of a PDF's second to fifth pages
LEAST_PAGES = 8  # so that those hold running text


def write_copy(source: Path, folder: Path, number: int) -> None:
    """With its text changed a little, since the same content again would not be stored."""
    target = folder / f"{number}-{source.name}"
    if source.suffix == ".pdf":
        document, pages = pdfium.PdfDocument.new(), pdfium.PdfDocument(source)
        document.import_pages(pages, [0, *SHUFFLED[number], *range(5, len(pages))])
        document.save(target)
    else:
        added = f"<body><p>This is copy {number}.</p>".encode()
        target.write_bytes(source.read_bytes().replace(b"<body>", added, 1))


def import_copies(sources: Sequence[Path], copies: int) -> tuple[float, float]:
    """The command's seconds, and the peak memory of all its processes together."""
    with TemporaryDirectory() as scratch:
        project, papers = Path(scratch, "project"), Path(scratch, "papers")
        create_project(project).close()
        papers.mkdir()
        for number in range(copies):
            for source in sources:
                write_copy(source, papers, number)
        cost = measured(project, ["import", papers, "--json"])
    if (stored := json.loads(cost.output)["new_papers"]) != copies * len(sources):
        sys.exit(f"Only {stored} of {copies * len(sources)} papers were stored.")
    return cost.seconds, cost.megabytes


def scale(name: str, sources: Sequence[Path], copies: int) -> None:
    (few, small), (many, large) = (import_copies(sources, n) for n in (copies, 10 * copies))
    count = copies * len(sources)
    print(f"{name}: {count} papers {few:.1f} s, {small:.0f} MB; ", end="")
    print(f"{10 * count} papers {many:.1f} s, {large:.0f} MB")
    print(f"  time {many / few:.1f} times (target 11 or less), ", end="")
    print(f"memory {large / small:.2f} times (target flat)", flush=True)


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
    pdfs, jats = (sorted((papers_folder() / name).iterdir()) for name in ("pdf", "jats"))
    long = [each for each in pdfs if len(pdfium.PdfDocument(each)) >= LEAST_PAGES]
    scale("PDF", long[:3] if quick else long, 1)
    scale("JATS", jats[:3] if quick else jats, 1 if quick else 5)
    versions([(one, other) for one in pdfs for other in jats if one.stem == other.stem])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="three papers of each kind")
    report(parser.parse_args().quick)


if __name__ == "__main__":
    main()
