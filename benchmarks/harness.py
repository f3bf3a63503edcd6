"""What the benchmarks share: a command line, the public corpora, a clock and a line of output."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Collection, Mapping
from pathlib import Path


def command_line(description: str, quick: str, parts: Collection[str] = ()) -> argparse.Namespace:
    """Gives `quick`, and as `parts` those that were named or else all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help=quick)
    if not parts:
        return parser.parse_args()
    parser.add_argument("parts", nargs="*", default=list(parts), help=f"any of {', '.join(parts)}")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    return given


def run_parts(description: str, quick: str, parts: Mapping[str, Callable[[bool], None]]) -> None:
    """Each part that the command line names is told whether to be quick."""
    given = command_line(description, quick, parts)
    for name in given.parts:
        parts[name](given.quick)


def corpus_path(*parts: str) -> Path:
    if not (folder := os.environ.get("ANNOTATOR_CORPORA")):
        sys.exit("Set ANNOTATOR_CORPORA to the folder of public corpora.")
    return Path(folder, *parts)


def timed(work: Callable, *arguments: object) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def show(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"target {target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"{what:66}{figure:>20}   {verdict}", flush=True)
