"""Carrying any text through XML, which has no way to write most control characters."""

import re

# Spreadsheets spell them as _x000B_, so text that already looks like that is escaped too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile(r"_x(00[015][0-9A-F]|FFF[EF])_")


def escape(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found.group()):04X}_", text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
