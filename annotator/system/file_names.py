"""Names that are fit for files: of uploads on this computer's disks, and of exports on any."""

import re
import sys
from itertools import count

from pathvalidate import sanitize_filename

_LONGEST_NAME = 200  # bytes; file systems allow 255
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[.\s]|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))')


def storable_name(name: str) -> str:
    """Only Windows changes it: papers take their ids from names, and LaTeX finds files by them."""
    return windows_name(name) if sys.platform == "win32" else name


def windows_name(name: str) -> str:
    """Windows takes `con` or `aux.txt` for a device, and drops a dot or a space at the end."""
    # It ignores spaces before the first dot when it looks for a device, which the library does not.
    trimmed = re.sub(r"^([^.]*?) +\.", r"\1.", name.strip(" ").rstrip(". "))
    consoles = ["CONIN$", "CONOUT$"]
    return sanitize_filename(trimmed, "_", "windows", additional_reserved_names=consoles) or "_"


def safe_name(text: str) -> str:
    """A name that any system allows, and that can neither hide nor leave its folder."""
    return _UNSAFE.sub("_", text).encode()[:_LONGEST_NAME].decode(errors="ignore")


def free_name(wanted: str, taken: set[str]) -> str:
    """Takes it, with a number if need be. Some disks do not tell letter cases apart."""
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    name = next(each for each in names if each.casefold() not in taken)
    taken.add(name.casefold())
    return name
