"""An address for the scripts and styles that changes with them, so that browsers may keep them."""

import hashlib
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "static"


@cache
def static_address() -> str:
    """The address of the static files, with a hash of their content.

    The hash is a folder and not a query, so that modules' relative imports carry it too.
    """
    mark = hashlib.sha256()
    for file in sorted(FOLDER.rglob("*.*")):
        mark.update(file.read_bytes())
    return f"/static/{mark.hexdigest()[:12]}"
