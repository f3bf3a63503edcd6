"""Names from uploads and archives, made fit for this computer's disks."""

import re
import sys

from pathvalidate import sanitize_filename


def storable_name(name: str) -> str:
    """Only Windows changes it: papers take their ids from names, and LaTeX finds files by them."""
    return windows_name(name) if sys.platform == "win32" else name


def windows_name(name: str) -> str:
    """Windows takes `con` or `aux.txt` for a device, and drops a dot or a space at the end."""
    # It ignores spaces before the first dot when it looks for a device, which the library does not.
    trimmed = re.sub(r"^([^.]*?) +\.", r"\1.", name.strip(" ").rstrip(". "))
    consoles = ["CONIN$", "CONOUT$"]
    return sanitize_filename(trimmed, "_", "windows", additional_reserved_names=consoles) or "_"
