"""How often the scope "introduction" finds the introductions of the public papers.

python -m benchmarks.introductions [--quick], with ANNOTATOR_CORPORA naming the data folder.
The rules were written without sight of a third of the papers, chosen by a hash of their names.
"""

import tomllib
import zlib
from pathlib import Path

from annotator.domain.paper import Paper
from annotator.domain.section_kinds import sections_named
from annotator.importers.batch import read_file
from benchmarks.harness import command_line, corpus_path, show

TRUTH = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
FILES = (
    "az/*",
    *(f"papers/{form}/*" for form in ("docx", "jats", "latex", "pdf", "s2orc", "tei")),
    "papers/markdown/*.md",
    "wild/*.pdf",
    "wild/*.xml",
)


def stem(path: Path) -> str:
    return path.name.split(".")[0]


def true_sections(path: Path, paper: Paper) -> set[int]:
    """Empty where the reader lost the introduction."""
    word = TRUTH["heading"].get(path.name, TRUTH["heading"].get(stem(path), "Introduction"))
    for index, section in enumerate(paper.sections):
        fits = word.casefold() in section.title.casefold() if word else not section.title
        if fits and section.kind == "body":
            return set(range(index, index + 1 + TRUTH["further"].get(stem(path), 0)))
    return set()


def report(quick: bool = False) -> None:
    """Found means that it starts at the right section, and exact that it also ends at one."""
    paths = [path for pattern in FILES for path in sorted(corpus_path().glob(pattern))]
    paths = [path for path in paths if not path.name.startswith("NOT-A-PAPER")]
    found, exact, invented = {}, {}, []
    for path in paths[:: 10 if quick else 1]:
        paper = read_file(path)[0].paper
        given = sections_named(paper, "introduction")
        if stem(path) in TRUTH["without"]:
            invented.append(bool(given))
            continue
        true = true_sections(path, paper)
        found[path] = bool(given and true) and min(given) == min(true)
        exact[path] = found[path] and given == true
    unseen = [path for path in found if zlib.crc32(stem(path).encode()) % 3 == 0]
    for what, hits, target in (
        ("Introductions found", list(found.values()), "95%"),
        ("  in the third that the rules were not written on", [found[x] for x in unseen], "95%"),
        ("  with exactly the right sections", list(exact.values()), ""),
        ("  found in papers that have none", invented, ""),
    ):
        share = sum(hits) / (len(hits) or 1)
        show(what, f"{sum(hits)} of {len(hits)}, {share:.1%}", target, share >= 0.95)


if __name__ == "__main__":
    report(command_line(__doc__, "read every tenth paper").quick)
