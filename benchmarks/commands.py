"""Running a command as its users do, and measuring what it costs."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, of all its processes together
    output: str


def resident_megabytes(process: psutil.Process) -> float:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            total += each.memory_info().rss
    return total / 1e6


def measured(project: Path, words: Sequence[object], cores: int | None = None) -> Cost:
    """`cores` confines it and its children, which macOS cannot do."""
    with TemporaryFile() as output, TemporaryFile() as errors:
        line = [sys.executable, "-m", "annotator", "-C", *map(str, [project, *words])]
        began, peak = time.perf_counter(), 0.0
        command = psutil.Popen(line, stdout=output, stderr=errors)
        if cores:
            command.cpu_affinity(command.cpu_affinity()[:cores])
        while command.poll() is None:
            peak = max(peak, resident_megabytes(command))
            time.sleep(0.05)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if command.returncode:
            sys.exit(f"{subprocess.list2cmdline(line)} failed:\n{errors.read().decode()}")
        return Cost(seconds, peak, output.read().decode())
