"""The limit on a process's open files, of which each connection and each uploaded file is one."""

import sys
from contextlib import suppress

_WANTED = 10_240  # the most that macOS grants


def raise_open_file_limit() -> int:
    """Give how many files may be open. macOS starts a process with 256, but allows more."""
    if sys.platform == "win32":
        return _WANTED  # it has no such limit on sockets
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _WANTED if hard == resource.RLIM_INFINITY else min(hard, _WANTED)
    if soft == resource.RLIM_INFINITY or soft >= allowed:
        return allowed
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        return allowed
    return soft
