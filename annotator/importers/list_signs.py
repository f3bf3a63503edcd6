"""Patterns that tell a reference list from a paper by the start of its file."""

BIBTEX_SUFFIXES = (".bib", ".bibtex", ".biblatex")
SUFFIXES = (".ris", *BIBTEX_SUFFIXES, ".nbib", ".enw", ".ciw")

# Databases write a few lines about themselves first. A paper that quotes a list does so later.
_NEAR_THE_TOP = r"\A\s*+(?:%[^\r\n]*+\s++)*+(?:[^\r\n]{1,200}+[\r\n]\s*+){0,6}?"
_CELL = r'(?:[^\r\n]*[,;\t|] ?)?"?(?i:{})"? ?[,;\t|\r\n]'

RIS = _NEAR_THE_TOP + r"TY\s{1,2}- "
BIBTEX = _NEAR_THE_TOP + r"@[A-Za-z]+[ \t]*\{"
WEB_OF_SCIENCE = r"\A\s*(?:FN [^\r\n]*\s+VR 1\.0\s|PT [A-Z]\s+A[UF] )"
# PubMed's and EndNote's tagged text, the Web of Science's tabs, and Scopus's plain text.
UNREAD = r"\A\s*(?:PMID- \d|%0 \w|PT\tAU\t|Scopus\s+EXPORT DATE:(?![^@]{0,60}@))"
_JSON = r'\A\s*(?:\[\s*)?\{\s*"(?s:.*)"(?:issued|container-title)"\s*:'
_TABLE = (
    f"{_NEAR_THE_TOP}(?={_CELL.format('title|display_name')})"
    f"(?={_CELL.format('doi|(?:publication[ _])?year')})"
)
IN_PLAIN_TEXT = "|".join(
    f"(?:{each})" for each in (RIS, BIBTEX, WEB_OF_SCIENCE, UNREAD, _JSON, _TABLE)
)
