"""Telling which columns of papers' metadata look private, by their names and by their values."""

import re
from collections.abc import Collection
from typing import Literal

Private = Literal["notes", "file paths"]

_NOTE_NAME = re.compile(
    r"\b((\w*foot|\w*side)?notes?|comment\w*|remarks?|memos?|annote|annotations?|thoughts?|to ?do"
    r"|private|personal|internal|confidential|manual tags"
    r"|notiz(en)?|(an|be)merkung(en)?|kommentare?|remarques?|notas?|comentarios?|opmerking(en)?)\b"
    r"|^(extra|review|my .*)$"  # Zotero's and JabRef's fields for free text
)
_PATH_NAME = re.compile(
    r"\b(\w*paths?|attachments?|folders?|directory|\w*pfad|ordner|chemin|ruta)\b"
)
_NOTE = re.compile(
    r"<(p|div|blockquote)[ >]"  # reference managers keep notes as HTML
    r"|\b(TODO|FIXME|NB:)|\bI(['\u2019](m|ve|d|ll)| (think|doubt|guess|suspect|am|do|did|don))\b"
    r"|(?i:\b(to-do|note to self|confidential|do(n['\u2019]t| not) (share|cite|quote|publish))\b)"
)
_PATH = re.compile(
    r"""(^|[\s;:("'])(
        [A-Za-z]\\?:[\\/](?!/) | \\\\\w | (?i:file):/ | (attachments|storage):\S | ~[\\/]
        | \.\.?[\\/]\w | /(?!/)[^\s/]+/\S
    )
    | ^(?!\w+://|www\.|10\.\d+/)[^\\/]+[\\/].*\.(?i:pdf|docx?|epub)(:PDF)?$""",
    re.VERBOSE,
)
# What these hold is the paper's own words, whatever it looks like.
_FROM_THE_PAPER = {"abstract", "abstract note", "short title", "doi"}


def looks_private(name: str, values: Collection[str]) -> Private | None:
    """What the column seems to hold. One such value is enough, since it would be published too."""
    words = re.sub(r"[\W_]+", " ", name.lower()).strip()
    if words in _FROM_THE_PAPER:
        return None
    if _NOTE_NAME.search(words):
        return "notes"
    if _PATH_NAME.search(words) or any(map(_PATH.search, values)):
        return "file paths"
    return "notes" if any(map(_NOTE.search, values)) else None
