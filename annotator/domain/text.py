"""Turning a user's bytes into text, and text into words that can be compared."""

import math
import re
import unicodedata

from charset_normalizer import from_bytes

from annotator.domain.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference


def decode(data: bytes) -> str:
    return decode_with_warnings(data)[0]


def decode_with_warnings(data: bytes, subject: str = "The file") -> tuple[str, tuple[str, ...]]:
    """The text, and a warning where one stray byte may have garbled all its accents.

    Left to choose, the library reads Windows-1252 as cp775, and some Chinese UTF-8 as 1252.
    """
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not matches:
        raise UserError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding))
    warning = (
        f"{subject} is not UTF-8, and was read as Windows-1252. If its accents look wrong, "
        "mend it and save it as UTF-8."
    )
    return str(best), (warning,) if best.encoding == "cp1252" else ()


def folded_words(text: str) -> list[str]:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))
