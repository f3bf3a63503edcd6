"""Which of the files around a paper, or another tool's export, belong to it."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.domain.errors import UserError
from annotator.domain.text import decode
from annotator.importers import registry
from annotator.importers.limits import Limits
from annotator.importers.registry import HEAD_BYTES, LATEX, skim

_COMMENT = re.compile(r"(?<!\\)%.*")
_CLASS = re.compile(r"\\document(?:class|style)\b|\\begin\s*\{document\}")
_PART_CLASS = re.compile(r"\\documentclass\s*(?:\[[^]]{0,300}\])?\s*\{(?:standalone|subfiles)\}")
_READS = re.compile(
    r"\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*)\}\s*\{([^{}]*)\}"
    r"|\\(?:input|include|subfile|InputIfFileExists|bibliography|addbibresource|usepackage)"
    r"\s*(?:\[[^]]{0,300}\]\s*)?\{([^{}]*)\}|\\input\s+([\w./-]+)"
)
_CITED_KEY = re.compile(r"(?<![\w.])@\{?(?:\w+:(?=\w))?(\w+)")  # without a prefix such as doi:
_ACCESSORY = re.compile(
    r"(?<![a-z])(supp|appendi|si\b|response|rebuttal|reply|cover|letter|template|old\b|backup"
    r"|diff\b|slides|poster|scratch)"
)
_USUAL_MAIN = re.compile(r"(main|ms|paper|article|manuscript|draft|arxiv)(?![a-z])")
_USUAL_PART = re.compile(
    r"(\d*readme|licen[cs]e|copying|changelog|makefile|fig(ure)?s?|images?|imgs?|plots?|graphics"
    r"|pics?|pictures?|tables?|logos?|anc|old|backup|build|styles?)(?![a-z])"
)


@dataclass(frozen=True)
class LatexPaper:
    main: Path
    parts: dict[str, Path]
    size: int  # of its text
    words: frozenset[str]  # all that could be the name of a figure or a folder

    @property
    def looks_like_a_project(self) -> bool:
        has_parts = any(name.lower().endswith((*LATEX, ".sty")) for name in self.parts)
        return has_parts or bool(_USUAL_MAIN.match(self.main.stem.lower()))


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def latex_papers(files: Sequence[Path]) -> list[LatexPaper]:
    """The papers among one folder's files, without their supplements, letters and variants."""
    mains = [latex_paper(path) for path in files if _is_main(path)]
    included = {path for paper in mains for path in paper.parts.values()}
    mains = [paper for paper in mains if paper.main not in included] or mains
    mains = [each for each in mains if not _ACCESSORY.search(_spaced(each.main.stem))] or mains
    mains.sort(key=lambda paper: (not _USUAL_MAIN.match(paper.main.stem.lower()), -paper.size))
    papers: list[LatexPaper] = []
    taken: set[Path] = set()
    for paper in mains:
        sections = {path for path in paper.parts.values() if "\\section" in _latex(path)}
        if not sections & taken:
            papers.append(paper)
            taken |= sections
    return papers


def latex_paper(main: Path) -> LatexPaper:
    """Follow the main file's commands to the files that they read."""
    folder = main.parent
    parts: dict[str, Path] = {}
    texts = []
    waiting = [main]
    while waiting:
        path = waiting.pop()
        texts.append(_latex(path))
        here = path.parent.relative_to(folder).as_posix()
        for name, part in _inside(folder, _names_read(texts[-1], here, folder)).items():
            if name not in parts and part != main:
                parts[name] = part
                if part.suffix.lower() not in (".bib", ".bbl"):
                    waiting.append(part)
    text = "\n".join(texts)
    parts |= _inside(folder, [f"{main.stem}.bbl"])
    if re.search(r"\\(print)?bibliography\b", text) and not any(
        name.endswith((".bib", ".bbl")) for name in parts
    ):
        beside = [*folder.glob("*.bbl"), *folder.glob("*.bib")]
        parts |= _inside(folder, sorted(each.name for each in beside if each.name[0] != "."))
    if "\\title" not in text and _CLASS.search(text):  # the class may input the title page
        pages = (each for each in sorted(folder.glob("*.tex")) if not _is_main(each))
        parts |= _inside(folder, (each.name for each in pages if "\\title{" in _latex(each)))
    arguments = re.findall(r"\{([^{}\n]{1,200})\}", text)
    words = {word for each in arguments if " " not in each for word in each.split("/")}
    return LatexPaper(main, parts, len(text), frozenset(words))


def is_latex_part(path: Path, papers: Sequence[LatexPaper]) -> bool:
    """A figure, a compiled copy, a README or a folder of such things."""
    if any(path.name in each.words for each in papers) or _USUAL_PART.match(path.name.lower()):
        return True
    if path.suffix.lower() != ".pdf" or not path.is_file():
        return False
    if any(path.stem in each.words for each in papers) or path.with_suffix(".tex").exists():
        return True
    return re.search(rb"/Count 1\b(?![^>]{0,200}/First)", head(path)) is not None  # a single page


def is_bibliography(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in (".json", ".yaml", ".yml"):
        return suffix in (".bib", ".bibtex")
    start = skim(head(path))
    return bool(re.search(r'\b(issued|container-title|family)"?\s*:', start))


def markdown_bibliographies(path: Path, beside: Sequence[Path]) -> dict[str, Path]:
    """Those that the file names, else those named after it, else those beside it that it cites."""
    text = _text(path)
    if "@" not in text:
        return {}
    keys = {key.lower() for key in _CITED_KEY.findall(text)}
    words = re.findall(r"""[^\s"'\[\],]+""", text[:HEAD_BYTES])
    named = [word for word in words if word.endswith((".bib", ".json", ".yaml", ".yml"))]
    own = [each.name for each in beside if each.name.startswith(f"{path.stem}.")]
    cited = (each.name for each in beside if any(map(_text(each).lower().__contains__, keys)))
    for names in (named + own, cited):
        found = _inside(path.parent, names)
        if found := {name: each for name, each in found.items() if is_bibliography(each)}:
            return found
    return {}


def is_only_for_citing(bibliography: Path, paper: Path) -> bool:
    """Any other that no paper beside it cites is taken for a list of the papers themselves."""
    is_yaml = bibliography.suffix.lower() in (".yaml", ".yml")
    return is_yaml or bibliography.name.startswith(f"{paper.stem}.")


def potato_data(path: Path, tables: Sequence[Path]) -> dict[str, Path]:
    """Potato's export has no text, which is in the data files that it was given."""
    instance = re.search(r'"instance_id"\s*:\s*"?([^",}]*)', skim(head(path)))
    holders = [each for each in tables if instance and instance[1] in _text(each)]
    usual = [each for each in tables if "data" in each.stem.lower()]
    return {each.name: each for each in [x for x in holders if x in usual] or holders or usual}


def tool_of(path: Path) -> str:
    try:
        return registry.tool_of(path.name, head(path))
    except OSError:  # reported when the file's turn comes
        return ""


def doccano_projects(paths: Sequence[Path]) -> list[list[Path]]:
    """doccano writes a file for each annotator, and those of one project begin alike."""
    projects: dict[object, list[Path]] = {}
    for path in paths:
        first = re.search(r'(?m)"id"\s*:\s*(\d+)|^(\d+)[,;]', skim(head(path)))
        key = (path.parent, path.suffix, first.groups() if first else path)
        projects.setdefault(key, []).append(path)
    return list(projects.values())


def _spaced(stem: str) -> str:
    return stem.lower().replace("_", " ")


def _is_main(path: Path) -> bool:
    """By its signs alone, so that a paper that cannot be read still keeps its parts together."""
    if path.suffix.lower() not in LATEX:
        return False
    try:
        text = _COMMENT.sub("", skim(head(path)).replace("\r", "\n"))
    except OSError:  # reported when the file's turn comes
        return False
    return bool(_CLASS.search(text)) and not _PART_CLASS.search(text)


def _text(path: Path) -> str:
    """Empty for a file that is too large or unreadable, which is reported when its turn comes."""
    try:
        return decode(path.read_bytes()) if path.stat().st_size <= Limits().text_bytes else ""
    except (OSError, UserError):
        return ""


def _latex(path: Path) -> str:
    return _COMMENT.sub("", _text(path).replace("\r", "\n"))


def _names_read(text: str, here: str, folder: Path) -> Iterable[str]:
    for directory, imported, braced, bare in _READS.findall(text):
        for name in (f"{directory}/{imported}" if imported else braced or bare).split(","):
            if "#" in name or "\\" in name:  # made by a macro, so it could be any of them
                for pattern in ("*.tex", "*/*.tex"):
                    found = (each for each in sorted(folder.glob(pattern)) if not _is_main(each))
                    yield from (each.relative_to(folder).as_posix() for each in found)
                continue
            for base in {".", here}:
                for suffix in ("", ".tex", ".bib", ".sty"):
                    yield f"{base}/{name.strip().strip(chr(34))}{suffix}"


def _inside(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    """The files of these names, but none that a path or a link puts outside the folder."""
    root = folder.resolve()
    found = {}
    for name in names:
        path = Path(os.path.normpath(root / name))
        # Unlike `Path.is_file`, this is false for a name that the system cannot have.
        if path.is_relative_to(root) and os.path.isfile(path):  # noqa: PTH113
            relative = path.relative_to(root)
            if path.resolve().is_relative_to(root):
                found[relative.as_posix()] = folder / relative
    return found
