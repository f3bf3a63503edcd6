"""How well PDFs are read in layouts of which the corpora hold no sample.

Each JATS paper is set with publishers' LaTeX classes, with floats, footnotes and formulas added,
and the PDF is compared with the JATS. It needs TeX Live's `pdflatex`, `bibtex` and its publishers'
classes. Run as `python -m benchmarks.layouts FOLDER [LAYOUT...]`; FOLDER keeps the PDFs for reuse.
"""

import argparse
import re
import subprocess
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from annotator.domain.paper import Paper, Sentence
from annotator.importers.formats import jats
from annotator.importers.formats.pdf import reader
from annotator.importers.xml import Element, parse_xml, text_of
from benchmarks.harness import corpus_path
from benchmarks.pdf import Comparison, citation_f, compare, source, whole_share

Layout = dict[str, str]

LAYOUTS: dict[str, Layout] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
PAPERS_PER_LAYOUT = 2

_ESCAPES = {sign: f"\\{sign}" for sign in "%&#_{}$"} | {sign: f"${sign}$" for sign in "<>|"}
_ESCAPES |= {"\\": "/", "^": " ", "~": r"$\sim$", "−": "$-$", "‐": "-", "′": "$'$", '"': "''"}
_FLOATS = (
    r"\begin{figure}[t]\centering\fbox{\parbox[b][3cm]{5cm}{\sffamily\small Control\par Time (s)}}"
    r"\caption{TEXT}\end{figure}",
    r"\begin{table}[t]\caption{TEXT}\centering\begin{tabular}{lrr}\hline Group & Mean & Count\\"
    r"\hline Young animals & 1.5 & 12\\Old animals & 2.5 & 14\\\hline\end{tabular}\end{table}",
    r"\begin{figure*}[t]\centering\rule{9cm}{3cm}\caption{TEXT}\end{figure*}",
)
_NOTE = r"\footnote{The records behind the words “TEXT” may be had on request.}"
_FORMULA = r"\begin{equation}y_i = \sum_{k=1}^{n} \frac{a_k}{1 + x^2}\end{equation}"


def escape(text: str) -> str:
    def spell(character: str) -> str:
        greek = re.fullmatch(r"GREEK (\w+) LETTER (\w+)", unicodedata.name(character, ""))
        if greek:
            name = greek[2].lower().replace("lamda", "lambda")
            return f"$\\{name if greek[1] == 'SMALL' else name.title()}$"
        known = ord(character) < 0x180 or character in "–—‘’“”"
        return _ESCAPES.get(character, character if known else "+")

    return "".join(map(spell, unicodedata.normalize("NFKC", text)))


def is_numbered(paper: Paper) -> bool:
    named = sum(unit.text[:1].isalpha() for unit in paper.citations)
    return named < len(paper.citations) / 2


def set_sentence(sentence: Sentence, cites: str | None) -> str:
    """Numbered citations are set again in the layout's way; all else keeps its wording."""
    marked = {i for c in sentence.citations if c.kind == "formal" for i in range(c.start, c.end)}
    masked = "".join("\0" if i in marked else c for i, c in enumerate(sentence.text))
    pieces, done = [], 0
    for group in re.finditer(r" ?(?:[\[(]\0[\0, –-]*[\])]|\0(?:[\0, –-]*\0)?)", masked):
        if cites:
            numbers = re.sub(r"[\[\]() ]", "", sentence.text[group.start() : group.end()])
            spaced = numbers.replace(",", ", ")
            ways = {"square": f"~[{spaced}]", "round": f" ({spaced})"}
            pieces += [escape(sentence.text[done : group.start()])]
            pieces += [ways.get(cites, f"\\textsuperscript{{{numbers}}}")]
            done = group.end()
    return "".join([*pieces, escape(sentence.text[done:])])


def set_body(paper: Paper, cites: str | None) -> Iterator[str]:
    numbers = count(1)
    for section in paper.sections:
        if section.title and section.kind == "body":
            yield f"\\{'sub' * min(section.level - 1, 2)}section{{{escape(section.title)}}}"
        for paragraph in section.paragraphs if section.kind == "body" else ():
            number = next(numbers)
            if paragraph.kind == "caption":
                caption = re.sub(r"^\w+\.? \d+\W*", "", paragraph.text[:500])
                # Classes that move floats to the end find them only at the start of a line.
                float_ = _FLOATS[number % 3].replace("\\end{", "\n\\end{")
                yield float_.replace("TEXT", escape(caption))
            elif paragraph.sentences:
                first, *rest = (set_sentence(each, cites) for each in paragraph.sentences)
                noted = number % 9 == 0 and cites != "raised" and first.endswith(".")
                formula = number % 11 == 0 and first.endswith(".")
                opening = " ".join(filter(str.isalpha, paragraph.sentences[0].text.split()[:5]))
                note = _NOTE.replace("TEXT", escape(opening))
                yield " ".join([first + note * noted + _FORMULA * formula, *rest]) + "\n"


def bibtex(key: str, entry: Element) -> str:
    def field(*tags: str) -> str:
        return escape(next(filter(None, (text_of(entry.find(f".//{tag}")) for tag in tags)), ""))

    def person(name: Element) -> str:
        given = re.sub(r"([A-Z])\.?(?![^\W\d_A-Z])", r"\1. ", text_of(name.find("given-names")))
        plain = unicodedata.normalize("NFKD", given).encode("ascii", "ignore").decode()
        return f"{{{escape(text_of(name.find('surname')))}}}, {plain}"

    people = [each.getparent() for each in entry.iter("surname")]
    authors = [each for each in people if each.getparent().get("person-group-type") != "editor"]
    fields = {
        "author": " and ".join(map(person, authors)) or f"{{{field('collab') or 'Anonymous'}}}",
        "title": field("article-title", "chapter-title", "source", "mixed-citation"),
        "journal": field("publisher-name", "source"),
        "year": field("year"),
        "volume": field("volume"),
        "pages": "--".join(filter(None, (field("fpage"), field("lpage")))),
    }
    listed = ", ".join(f"{name}={{{value}}}" for name, value in fields.items() if value)
    return f"@article{{{key}, {listed}}}\n"


def manuscript(paper: Paper, layout: Layout) -> str:
    def fill(pattern: str) -> str:
        def authors(each: re.Match[str]) -> str:
            names = "".join(each[1].replace("AUTHOR", escape(name)) for name in paper.authors)
            return names.removesuffix("\\and ").removesuffix(", ")

        opening = [unit.text for unit in paper.sentences if unit.section == 0]
        abstract = escape(" ".join(opening or [unit.text for unit in paper.sentences[:6]]))
        pattern = re.sub(r"(?s)<<(.*?)>>", authors, pattern)
        return pattern.replace("TITLE", escape(paper.title)).replace("ABSTRACT", abstract)

    style = f"\\bibliographystyle{{{layout['bst']}}}" if "bst" in layout else ""
    return "\n".join(
        [
            layout["class"] + fill(layout.get("preamble", "")),
            "\\begin{document}" + fill(layout["front"]),
            *set_body(paper, layout.get("cites")),
            f"\\nocite{{*}}{style}\\bibliography{{works}}\\end{{document}}",
        ]
    )


def typeset(path: Path, paper: Paper, layout: Layout, folder: Path) -> Path:
    pdf = folder / f"{folder.name}.pdf"
    if not pdf.exists():
        folder.mkdir(parents=True, exist_ok=True)
        entries = parse_xml(path.read_bytes(), keep_namespaces=False).findall("back//ref")
        works = "".join(bibtex(f"r{number}", entry) for number, entry in enumerate(entries, 1))
        (folder / "works.bib").write_text(works, "utf-8")
        (folder / "paper.tex").write_text(manuscript(paper, layout), "utf-8")
        latex = ["pdflatex", "-interaction=batchmode", "paper"]
        # BibTeX's styles and the classes report small faults, and still give a whole PDF.
        for command in (latex, ["bibtex", "paper"], latex, latex):
            subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if not (folder / "paper.pdf").exists():
            raise SystemExit(f"LaTeX made no PDF. See {folder / 'paper.log'}.")
        (folder / "paper.pdf").rename(pdf)
    return pdf


def has_named_authors(path: Path) -> bool:
    """BibTeX cannot set a list whose entries are not divided into fields."""
    entries = parse_xml(path.read_bytes(), keep_namespaces=False).findall("back//ref")
    return sum(each.find(".//surname") is not None for each in entries) > 0.9 * len(entries)


def pairs(folder: Path, names: list[str], turn: int) -> Iterator[tuple[str, Paper, Paper]]:
    """Each PDF's name, and the paper as read from it and from the JATS. Papers take turns."""
    papers = [
        (path, jats.read(source(path))[0].paper)
        for path in sorted(corpus_path("papers", "jats").iterdir())
        if has_named_authors(path)
    ]
    for index, (name, layout) in enumerate(LAYOUTS.items()):
        fitting = [each for each in papers if is_numbered(each[1]) == ("cites" in layout)]
        for number in range(PAPERS_PER_LAYOUT if name in names else 0):
            path, paper = fitting[(index + turn * PAPERS_PER_LAYOUT + number) % len(fitting)]
            pdf = typeset(path, paper, layout, folder / f"{name}-{path.stem.split('.')[0]}")
            printed = [s for i, s in enumerate(paper.sections) if s.kind == "body" or i == 0]
            truth = replace(paper, sections=tuple(printed))
            yield pdf.stem, reader.read(source(pdf))[0].paper, truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("layouts", nargs="*", default=list(LAYOUTS))
    parser.add_argument("--turn", type=int, default=0, help="pair the layouts with other papers")
    options = parser.parse_args()
    comparisons: list[Comparison] = []
    for name, read, truth in pairs(options.folder, options.layouts, options.turn):
        one = compare(read, truth)
        comparisons.append(one)
        print(f"{name:48} F {citation_f([one]):.3f}  whole {whole_share([one]):.1%}", flush=True)
    print(f"{'All':48} F {citation_f(comparisons):.3f}  whole {whole_share(comparisons):.1%}")


if __name__ == "__main__":
    main()
