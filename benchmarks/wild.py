"""How many real PDFs are read right, and whether the others are flagged "Worth a look".

python -m benchmarks.wild [--quick] [NAME...], with ANNOTATOR_CORPORA naming the data folder.
A paper is flawed if its title, authors or number of references is wrong, if its citations have
F under .95 against its JATS twin, or if `wild.toml` names a fault that no reading can mend.
"""

import argparse
import tomllib
from dataclasses import dataclass
from pathlib import Path

from annotator.domain.findings import paper_concerns
from annotator.domain.paper import Paper
from annotator.importers.formats import jats
from annotator.importers.formats.pdf import reader
from benchmarks import printed
from benchmarks.harness import corpus_path, show
from benchmarks.pdf import citation_f, compare, source, time_ratio, words

TRUTH = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True)
class Outcome:
    name: str
    wrong: list[str]  # of the title, authors and number of references
    linked: float | None  # F against the JATS twin
    concerns: list[str]

    @property
    def flaws(self) -> list[str]:
        unlinked = ["citations"] if self.linked is not None and self.linked < 0.95 else []
        return [*self.wrong, *unlinked, *TRUTH.get(self.name, {}).get("faults", ())]


def twin_of(pdf: Path) -> Paper | None:
    places = (pdf.with_suffix(".xml"), corpus_path("papers", "jats", f"{pdf.stem}.xml"))
    return next((jats.read(source(each))[0].paper for each in places if each.exists()), None)


def judge(pdf: Path) -> Outcome:
    """Letter case and punctuation are ignored. Each author must hold the right surname."""
    (document,) = reader.read(source(pdf))
    paper, twin, truth = document.paper, twin_of(pdf), TRUTH.get(pdf.stem, {})
    if twin:
        surnames = ", ".join(name.split()[-1] for name in twin.authors)
        stated = {"title": twin.title, "authors": surnames, "references": len(twin.references)}
        truth = stated | truth
    authors = truth["authors"].split(", ")
    right = {
        "title": words(paper.title) == words(truth["title"]),
        "authors": len(paper.authors) == len(authors)
        and all({*words(a)} <= {*words(b)} for a, b in zip(authors, paper.authors, strict=True)),
        "references": len(paper.references) == truth.get("references", len(paper.references)),
    }
    return Outcome(
        pdf.stem,
        [what for what, is_right in right.items() if not is_right],
        citation_f([compare(paper, twin)]) if twin else None,
        [*document.warnings, *paper_concerns(paper, "pdf")],
    )


def report(outcomes: list[Outcome]) -> None:
    right, count = sum(not each.wrong for each in outcomes), len(outcomes)
    what = "Right title, authors and number of references"
    show(what, f"{right} of {count}", "95%", right >= 0.95 * count)
    for each in outcomes:
        if each.linked is not None:
            what = f"Citations found and linked, F: {each.name}"
            show(what, f"{each.linked:.3f}", ".95", each.linked >= 0.95)
    flawed = [bool(each.concerns) for each in outcomes if each.flaws]
    sound = [bool(each.concerns) for each in outcomes if not each.flaws]
    show("Flawed papers that are flagged", f"{sum(flawed)} of {len(flawed)}", "all", all(flawed))
    few = sum(sound) <= len(sound) / 5
    show("Sound papers that are flagged", f"{sum(sound)} of {len(sound)}", "a fifth or fewer", few)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the files whose names hold one of these")
    parser.add_argument("--quick", action="store_true", help="skip timings and printed pages")
    options = parser.parse_args()
    pdfs = [
        path
        for folder in (corpus_path("papers", "pdf"), corpus_path("wild"))
        for path in sorted(folder.glob("*.pdf"))
        if any(name in path.stem for name in options.names or [""])
    ]
    outcomes = list(map(judge, pdfs))
    for each in outcomes:
        if each.flaws or each.concerns:
            print(f"{each.name}: {', '.join(each.flaws) or 'sound'}", *each.concerns, sep="\n    ")
    report(outcomes)
    if not options.quick:
        printed.report_places(pdfs)
        printed.report_speed(pdfs)
        ratio = time_ratio(pdfs, repeats=3)
        show("CPU time, over PDFium's for characters and boxes", f"{ratio:.2f}", "3", ratio <= 3)


if __name__ == "__main__":
    main()
