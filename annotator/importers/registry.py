"""The formats that can be read, and telling which one a file is in.

A new format is a module with `read(source) -> list[Document]` and one line in `FORMATS`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.importers import list_signs
from annotator.importers.source import Source

HEAD_BYTES = 65_536
LATEX = (".tex", ".ltx", ".latex")
JSON = (".json", ".jsonl", ".ndjson")


@dataclass(frozen=True)
class Format:
    name: str
    module: str  # under `formats`; imported on first use, since some are slow to load
    suffixes: tuple[str, ...]
    sign: str = ""  # a pattern that tells it from other formats with the same suffix
    holds: Literal["text", "binary", "rows"] = "text"

    def reader(self) -> Callable[[Source], list[Document]]:
        module = import_module(f"annotator.importers.formats.{self.module}")
        read: Callable[[Source], list[Document]] = module.read
        return read


_XML = (".tei.xml", ".jats.xml", ".xml", ".nxml", ".jats", ".tei")
_ROWS = (".csv", ".tsv", ".tab", *JSON)
_S2ORC = r'"(body_text|pdf_parse|grobid_parse|latex_parse|bib_entries|_pdf_hash|corpusid)"'
_LABEL_STUDIO = (
    r'"(completed_by|total_annotations|lead_time)"\s*:'
    r"|(?im:^(?=.*annotation[ _]id)(?=.*lead[ _]time))"
)
# People's own tables have an id and comments too, but doccano's has none of these other columns.
_DOCCANO = (
    r'"Comments"\s*:\s*\[|"start_offset"\s*:'
    r'|\A(sep=.\s+)?"?id"?[,;\t](?!.*\b(?i:annotator|coder|rater|citation|start|evidence)\b)'
    r'.*[,;\t] ?"?Comments"?[,;\t]*[\r\n]'
)
_POTATO = r'(?s)\A(?=.*"instance_id"\s*:)(?=.*"labels"\s*:\s*\{)'

# The first that fits is taken.
FORMATS = (
    Format("pdf", "pdf.reader", (".pdf",), holds="binary"),
    Format("word", "word.reader", (".docx", ".docm"), holds="binary"),
    Format("latex", "latex.reader", LATEX),
    Format("markdown", "markdown.reader", (".md", ".markdown", ".qmd", ".rmd")),
    Format("list", "lists.reader", list_signs.SUFFIXES, holds="binary"),
    Format("list", "lists.reader", (".txt", ".text"), list_signs.IN_PLAIN_TEXT, "binary"),
    Format("text", "text", (".txt", ".text")),
    Format("scixml", "scixml", (".az-scixml", ".cfc-scixml", ".scixml")),
    Format("scixml", "scixml", (".scixml.xml", *_XML), r"<PAPER[\s>]"),
    Format("tei", "tei", (".grobid.tei.xml", *_XML), r"<(\w+:)?TEI[\s>]"),
    Format("jats", "jats", _XML, r"<(\w+:|pmc-)?article(set)?[\s>]"),
    Format("label-studio", "tools.label_studio", _ROWS, _LABEL_STUDIO, "rows"),
    Format("doccano", "tools.doccano", _ROWS, _DOCCANO, "rows"),
    Format("potato", "tools.potato", JSON, _POTATO, "rows"),
    Format("s2orc", "s2orc", JSON, _S2ORC, "binary"),
    Format("table", "table.reader", (*_ROWS, ".xlsx", ".xlsm", ".parquet"), holds="rows"),
)

# What a tool keeps beside its export: the tool, the file's suffixes, and its sign.
_SIDE_FILES = (
    ("label-studio", (".xml",), r"\A\s*(?:<[?!][^>]*>\s*)*<View[\s>]"),
    ("doccano", (".json",), r'"suffix_?[kK]ey"\s*:'),  # its list of labels
    ("potato", (".yaml", ".yml", ".json"), r'(?m)^\s*"?annotation_schemes"?\s*:'),
    ("potato", (".json",), r'"instance_id_to_label_to_value"\s*:'),  # one person's progress
)

_SAVE_AS = {
    (".doc", ".odt", ".rtf", ".pages"): "Save it as a Word file (.docx).",
    (".xls", ".ods", ".numbers"): "Save it as .xlsx or .csv.",
    (".html", ".htm", ".epub", ".ps", ".dvi"): "Use the paper's PDF or JATS XML instead.",
    (".rar", ".7z"): "Unpack it, or pack the papers as a zip.",
    (".bbl",): "A bibliography is read with the LaTeX file beside it.",
    (".rdf", ".enl", ".enlx"): "Export the library as RIS, BibTeX, CSL-JSON or CSV.",
    _XML: "XML must be JATS (<article>), GROBID TEI (<TEI>) or SciXML (<PAPER>).",
}
_OTHERWISE = "Give PDF, Word, LaTeX, Markdown, text, JATS, TEI, SciXML, S2ORC or a table."
_SUFFIXES = sorted({suffix for each in FORMATS for suffix in each.suffixes}, key=len, reverse=True)


def suffix_of(name: str) -> str:
    """The longest suffix of a known format that the name ends in, or nothing."""
    return next((suffix for suffix in _SUFFIXES if name.lower().endswith(suffix)), "")


def paper_id(name: str) -> str:
    return name[: len(name) - len(suffix_of(name))].strip() or name


def skim(head: bytes) -> str:
    """The ASCII of a file's start, whichever encoding it has: enough to look for a sign."""
    return head[:HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore")


def tool_of(name: str, head: bytes) -> str:
    """The format of the export that this file of settings or state goes with, or nothing."""
    fitting = (each for each in _SIDE_FILES if name.lower().endswith(each[1]))
    return next((tool for tool, _, sign in fitting if re.search(sign, skim(head))), "")


def identify(name: str, head: bytes) -> Format:
    if not head:
        raise UserError("it is empty. Save or download it again.")
    lower, start = name.lower(), skim(head)
    if start.startswith("#FORMAT=WebAnno"):
        raise UserError("it is WebAnno TSV, which is not read. Use a table or SciXML instead.")
    if tool := tool_of(name, head):
        raise UserError(f"it is a working file of {tool}, not its export. Import the export.")
    for each in FORMATS:
        if lower.endswith(each.suffixes) and re.search(each.sign, start):
            return each
    if head.startswith(b"%PDF-"):
        raise UserError("it is a PDF under another name. Make its name end in .pdf.")
    remedy = next((text for ends, text in _SAVE_AS.items() if lower.endswith(ends)), _OTHERWISE)
    raise UserError(f"it is not in a format that can be read. {remedy}")
