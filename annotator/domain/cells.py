"""Keeping text from being run as a formula when a spreadsheet opens a CSV or TSV file."""

import re

# Apostrophes before the sign count too, so that text which looks protected also comes back.
_RISKY = re.compile(r"'*[=+\-@\t\r]")


def protect(text: str) -> str:
    """The cell to write. `unprotect` gives the text back, whatever it is."""
    return f"'{text}" if _RISKY.match(text) else text


def unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
