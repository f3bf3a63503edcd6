"""Turning a user's bytes into text."""

import math

from charset_normalizer import from_bytes

from annotator.domain.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference


def decode(data: bytes) -> str:
    """Left to choose, the library reads Windows-1252 as cp775, and some Chinese UTF-8 as 1252."""
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not matches:
        raise UserError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))
