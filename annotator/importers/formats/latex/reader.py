"""Reading a LaTeX paper with the files that it inputs and its bibliography."""

import re
from collections.abc import Mapping
from dataclasses import replace

from annotator.domain.document import Document
from annotator.domain.paper import Reference
from annotator.domain.text import decode
from annotator.importers.assemble import assemble
from annotator.importers.bibliography import bibtex_works, read_works
from annotator.importers.citations.references import parse_references, year_in
from annotator.importers.draft import Draft
from annotator.importers.formats.latex.citing import is_numbered
from annotator.importers.formats.latex.manuscript import Manuscript
from annotator.importers.formats.latex.references import biber_works
from annotator.importers.outline import outline
from annotator.importers.passages import Style, cited_keys, listed, missing_works, set_content
from annotator.importers.source import Source
from annotator.importers.tex.tokens import tokenise

_EMBEDDED = re.compile(
    r"\\begin\{filecontents\*?\}.{0,200}\.bib\}(?s:(.*?))(?:\\end\{filecontents|\Z)"
)


def read(source: Source) -> list[Document]:
    text = decode(source.data)
    manuscript = Manuscript(source.companions)
    manuscript.run(tokenise(text))
    manuscript.end_paragraph()
    if not manuscript.title:
        manuscript.read_title_page()
    keys = cited_keys(manuscript.content)
    style, warnings = _style(manuscript, [*keys, *manuscript.uncited], source.companions, text)
    draft = Draft(
        title=manuscript.title,
        authors=tuple(dict.fromkeys(manuscript.authors)),
        year=year_in(manuscript.date),
        content=set_content(manuscript.content, style),
        references=tuple(style.works.values()),
        marks_citations=bool(keys),
    )
    warnings += missing_works(keys, style)
    if manuscript.missing:
        warnings += (
            f"It inputs files that are not in its folder ({', '.join(manuscript.missing[:5])}), "
            "so their text is missing. Import the whole folder or archive.",
        )
    return [Document(assemble(source.id, outline(draft)), "latex", warnings=warnings)]


def _style(
    manuscript: Manuscript, keys: list[str], files: Mapping[str, bytes], text: str
) -> tuple[Style, tuple[str, ...]]:
    """A list that is already set is what readers saw; the `.bib` supplies whatever it lacks."""
    printed, works = manuscript.listed, dict[str, Reference]()
    for name, data in files.items():
        if name.lower().endswith(".bbl") and not printed.works and not works:
            printed.read_items(tokenise(decode(data)), manuscript)
            works = biber_works(decode(data))
    wanted = [key for key in keys if key not in printed.works and key not in works]
    if printed.works or works:
        wanted = [key for key in wanted if key != "*"]
    libraries = {name: data for name, data in files.items() if name.lower().endswith(".bib")}
    found, warnings = read_works(libraries, wanted) if wanted else ({}, ())
    for embedded in _EMBEDDED.findall(text):
        found |= bibtex_works(embedded, wanted)[0]
    numbered = is_numbered(manuscript.settings)
    if printed.works and not printed.names:
        numbered = True
    cited_first = {key: found[key] for key in keys if key in found} | found
    if re.search(r"bibliographystyle:(plain|abbrv|splncs|acm|siam)", manuscript.settings):
        cited_first = dict(sorted(found.items(), key=lambda each: each[1].text.casefold()))
    rest = listed([*works.values(), *cited_first.values()], bool(numbered), len(printed.works) + 1)
    first = list(parse_references(list(printed.works.values())))
    first = first if numbered else [replace(each, label="") for each in first]
    return Style({each.id: each for each in first + rest}, bool(numbered), printed.names), warnings
