"""A child process that runs the functions it is sent, so that a crash or a hang ends only it.

It is a plain subprocess: `multiprocessing` would run the caller's script again in the child, and
refuses to start one from a daemon.
"""

import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from annotator.system.standard_input import take_standard_input

_OBJECTS_A_COLLECTION = 20_000  # at Python's default, looking for garbage slows every paper

_Request = Callable[[], Any]
BROKEN = (EOFError, OSError, ValueError, pickle.UnpicklingError)  # from `ask`, if the child ended


def start_child(main: Callable[[], None]) -> subprocess.Popen[bytes]:
    """`main` is a module's function that ends in `answer_requests`, or is that."""
    run = f"from {main.__module__} import {main.__name__} as main; main()"
    return subprocess.Popen(
        [sys.executable, "-c", f"import sys; sys.path[:] = sys.argv[1:]; {run}", *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def ask(child: subprocess.Popen[bytes], request: _Request) -> Any:
    assert child.stdin and child.stdout
    pickle.dump(request, child.stdin)
    child.stdin.flush()
    return pickle.load(child.stdout)


def end_child(child: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes, which fails if a request is still unsent.
    with contextlib.suppress(OSError), child:
        child.kill()
    child.wait()


def answer_requests() -> None:
    """In the child, until the parent closes the pipe or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    requests: queue.SimpleQueue[_Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(take_standard_input(), requests), daemon=True).start()
    while True:
        pickle.dump(requests.get()(), replies)
        replies.flush()


def _listen(pipe: BinaryIO, requests: queue.SimpleQueue[_Request]) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)
