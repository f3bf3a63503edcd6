"""Finding the papers in the files, folders and archives that a user names."""

import tempfile
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import filterfalse
from pathlib import Path

from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.importers import archives, companions, registry
from annotator.importers.limits import Limits
from annotator.importers.list_signs import BIBTEX_SUFFIXES
from annotator.importers.source import Offsets

NO_FILES = "there are no files in it. Check that it is the one you meant."


@dataclass(frozen=True, slots=True)
class Found:
    """Where a source's files are. Nothing is loaded until its turn comes."""

    name: str
    id: str
    path: Path
    companions: Mapping[str, Path] = field(default_factory=dict)
    is_folder: bool = False
    offsets: Offsets | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Place:
    """A folder being searched: what the user calls it, and the archives that it lies in."""

    prefix: str
    scratch: Path
    limits: Limits
    allowance: archives.Allowance | None = None
    nesting: int = 0
    above: tuple[Path, ...] = ()

    def name(self, path: Path) -> str:
        return self.prefix + readable(path.name)

    def in_folder(self, folder: Path) -> "Place":
        if folder.resolve() in self.above or len(self.above) > 50:
            raise UserError(
                "it leads back to a folder above it, or lies too deep. Move its papers."
            )
        return replace(self, above=(*self.above, folder.resolve()))

    def in_archive(self, path: Path) -> "Place":
        if self.nesting >= self.limits.nesting:
            raise UserError(
                f"it lies deeper than the limit of {self.limits.nesting} archives inside one "
                "another. Unpack the outer ones first."
            )
        return replace(self, prefix=f"{self.name(path)}/", nesting=self.nesting + 1, above=())


def find(paths: Sequence[Path], limits: Limits, scratch: Path) -> list[Found | Reading]:
    """Each source in a stable order, or a refusal. Archives are unpacked under `scratch`."""
    named = absolute(paths)
    return _without_side_files(list(search(named, Place("", scratch, limits), group(named))))


def absolute(paths: Sequence[Path]) -> list[Path]:
    """Each once, and with a name of its own."""
    named = (path.resolve() if path.name in ("", "..") else path.absolute() for path in paths)
    return list(dict.fromkeys(named))


def _without_side_files(sources: list[Found | Reading]) -> list[Found | Reading]:
    """Another tool's settings are passed over if its export is here too, in whichever folder."""
    paths = [each.path for each in sources if isinstance(each, Found)]
    tools = {path: tool for path in paths if (tool := companions.tool_of(path))}
    exports = set(map(_format, paths)) if tools else set()
    return [x for x in sources if not (isinstance(x, Found) and tools.get(x.path) in exports)]


def search(
    paths: Sequence[Path], place: Place, groups: Mapping[Path, Found | None]
) -> Iterator[Found | Reading]:
    """`groups` holds the files that have companions, and None for those that are companions."""
    for path in paths:
        name = place.name(path)
        try:
            if path in groups:
                if found := groups[path]:
                    yield replace(found, name=name)
            elif path.is_dir():
                yield from search_folder(
                    path, replace(place, prefix=f"{name}/"), readable(path.name)
                )
            elif not path.is_file():
                yield Reading(name, error="there is no such file or folder. Check the path.")
            elif archives.is_archive(path):
                yield from _archive(path, place)
            else:
                yield replace(_alone(path), name=name)
        except UserError as error:
            yield Reading(name, error=str(error))
        except OSError as error:
            yield Reading(name, error=unopened(error))


def unopened(error: OSError) -> str:
    return f"it cannot be opened ({error.strerror}). Check its path and permissions."


def readable(name: str) -> str:
    """macOS stores names decomposed, and Linux allows names that are not text."""
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode("utf-8"))


def _alone(path: Path, others: Mapping[str, Path] | None = None) -> Found:
    name = readable(path.name)
    return Found(name, registry.paper_id(name), path, others or {})


def names_in(folder: Path) -> list[str]:
    names = (each.name for each in folder.iterdir())
    return sorted(filterfalse(archives.is_hidden, names), key=archives.natural_order)


def _listing(folder: Path) -> list[Path]:
    return [folder / name for name in names_in(folder)]


def format_of(path: Path) -> registry.Format | None:
    if not registry.suffix_of(path.name):
        return None
    try:
        return registry.identify(path.name, companions.head(path)) if path.is_file() else None
    except (UserError, OSError):  # reported when the file's turn comes
        return None


def _format(path: Path) -> str:
    return form.name if (form := format_of(path)) else ""


def group(paths: Sequence[Path]) -> dict[Path, Found | None]:
    """The files among `paths` that are read together."""

    @cache
    def bibliographies(folder: Path) -> list[Path]:
        files = (each for each in _listing(folder) if each.is_file())
        return [each for each in files if companions.is_bibliography(each)]

    found: dict[Path, Found] = {}
    used: set[Path] = set()
    formats = {path: _format(path) for path in paths}
    for path, name in formats.items():
        if name == "latex":
            found[path] = _alone(path, companions.latex_paper(path).parts)
        elif name == "markdown":
            beside = bibliographies(path.parent)
            found[path] = _alone(path, companions.markdown_bibliographies(path, beside))
            used.update(each for each in beside if companions.is_only_for_citing(each, path))
        elif name == "potato":
            tables = [each for each in _listing(path.parent) if _format(each) == "table"]
            found[path] = _alone(path, companions.potato_data(path, tables))
    for first, *others in companions.doccano_projects(
        [x for x in paths if formats[x] == "doccano"]
    ):
        found[first] = _alone(first, {each.name: each for each in others})
    used.update(path for each in found.values() for path in each.companions.values())
    if found.keys() <= used:  # files that read one another
        used -= found.keys()
    return {**found, **dict.fromkeys(used)}


def search_folder(folder: Path, place: Place, paper: str) -> list[Found | Reading]:
    """`paper` is the id that the folder gives if it is one LaTeX paper."""
    place, paths = place.in_folder(folder), _listing(folder)
    papers = companions.latex_papers([path for path in paths if path.is_file()])
    kept, groups = arrange(paths, papers)
    found = list(search(kept, place, groups))
    if not papers:
        if not found and len(place.above) == 1:
            raise UserError(NO_FILES)
        return found
    if _is_project(papers) and len(found) > 1:  # data and pictures in its folders are no bad papers
        found = [x for x in found if not isinstance(x, Found) or _is_paper_or_list(x.path)]
    if len(found) == 1 and isinstance(found[0], Found):
        return [replace(found[0], name=place.prefix.rstrip("/"), id=paper, is_folder=True)]
    return found


def arrange(
    paths: Sequence[Path], papers: Sequence[companions.LatexPaper]
) -> tuple[Sequence[Path], dict[Path, Found | None]]:
    """Those of a folder's entries that may be papers or hold some, and the groups among them."""
    if not papers:
        return paths, group(paths)
    mains, project = {e.main: _alone(e.main, e.parts) for e in papers}, _is_project(papers)
    others = {path for path in paths if path not in mains and _stands_apart(path, papers, project)}
    kept = [path for path in paths if path in mains or path in others]
    return kept, {**group(sorted(others)), **mains}


def _is_project(papers: Sequence[companions.LatexPaper]) -> bool:
    return len(papers) == 1 and papers[0].looks_like_a_project


def _is_paper_or_list(path: Path) -> bool:
    """Among LaTeX papers, a BibTeX file is theirs, even if none of them reads it."""
    return bool(_format(path)) and not path.name.lower().endswith(BIBTEX_SUFFIXES)


def _stands_apart(path: Path, papers: Sequence[companions.LatexPaper], project: bool) -> bool:
    """Whether something beside LaTeX papers may be, or hold, a paper of its own."""
    if companions.is_latex_part(path, papers):
        return False
    if path.is_dir():
        return not any(name.startswith(f"{path.name}/") for each in papers for name in each.parts)
    name = _format(path)
    if name == "latex" or (project and name in ("text", "table")):
        return False
    if path.name.lower().endswith(BIBTEX_SUFFIXES):
        return False
    if name or (not project and registry.suffix_of(path.name)):
        return True
    return path.is_file() and archives.is_archive(path)


def archive_paper(path: Path) -> str:
    """The id that an archive gives if it is one paper."""
    return registry.paper_id(archives.archive_id(readable(path.name)))


def _archive(path: Path, place: Place) -> list[Found | Reading]:
    name, allowance = place.name(path), place.allowance or archives.Allowance(place.limits)
    inside = replace(place.in_archive(path), allowance=allowance)
    folder = Path(tempfile.mkdtemp(dir=place.scratch))
    refused = archives.unpack(path, folder, allowance)
    refusals = [Reading(f"{name}/{member}", error=why) for member, why in refused.items()]
    if refusals and not any(folder.iterdir()):
        return list(refusals)
    paper = archive_paper(path)
    found = search_folder(folder, inside, paper)
    if len(found) == 1 and isinstance(found[0], Found) and found[0].is_folder:
        found = [replace(found[0], name=name, id=paper, is_folder=False)]
    return [*found, *refusals]
