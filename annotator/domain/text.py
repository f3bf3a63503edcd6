"""Turning a user's bytes into text."""

from charset_normalizer import from_bytes

from annotator.domain.errors import UserError


def decode(data: bytes) -> str:
    """Left to choose among all encodings, the library reads Windows-1252 as cp775."""
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise UserError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)
