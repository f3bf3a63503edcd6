"""The pipe on which a child process listens to its parent."""

import os
from pathlib import Path
from typing import BinaryIO


def take_standard_input() -> BinaryIO:
    """Give standard input under another descriptor, and leave an empty one in its place.

    On Windows, loading a library such as NumPy hangs while a thread waits on standard input.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe
