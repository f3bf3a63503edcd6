"""Time and memory of `annotator export`, at 50,000 labels and at ten times as many.

python -m benchmarks.exports [--quick]
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import Cost, measured
from benchmarks.harness import command_line
from benchmarks.large_project import SENTENCES, large_project

CASES = [("labels", "jsonl"), ("labels", "csv"), ("gold", "jsonl"), ("gold", "csv")]
OTHERS = [("labels", "xlsx"), ("labels", "scixml"), ("gold", "webanno")]


def export(folder: Path, labels: int, what: str, form: str, runs: int) -> Cost:
    """The median run. Every sentence has two labels."""
    words = ["export", "--scheme", "zones", "--what", what, "--format", form, "--json"]
    cost = sorted(measured(folder, words) for _ in range(runs))[runs // 2]
    said = json.loads(cost.output)
    accounted = said["rows"] if what == "labels" else 2 * (said["rows"] + said["disputed"])
    assert accounted == labels, said
    Path(said["path"]).unlink()
    return cost


def main() -> None:
    quick = command_line(__doc__, "one run of each, at 50,000 only").quick
    print("The whole command, start-up included, and its peak memory")
    small: dict[tuple[str, str], Cost] = {}
    for labels in (50_000,) if quick else (50_000, 500_000):
        with TemporaryDirectory() as scratch:
            large_project(Path(scratch), labels // (2 * SENTENCES)).close()
            is_small = labels == 50_000
            if is_small:
                empty = ["export", "--scheme", "citations"]
                start = sorted(measured(Path(scratch), empty).seconds for _ in range(3))[1]
                print(f"  Start-up, as an export of no labels: {start:.2f} s")
            for case in CASES + OTHERS * (is_small and not quick):
                runs = 3 if is_small and case in CASES and not quick else 1
                cost = export(Path(scratch), labels, *case, runs)
                base = small.setdefault(case, cost)
                target = f"{cost.seconds - start:.2f} s after start-up" + " (target 2)" * (
                    case in CASES
                )
                if not is_small:
                    target = f"{cost.seconds / base.seconds:.1f} times the time (target 11), "
                    target += f"{cost.megabytes / base.megabytes:.2f} times the memory"
                figures = f"{cost.seconds:6.2f} s {cost.megabytes:4.0f} MB"
                print(
                    f"  {labels:7,} labels, {' as '.join(case):17} {figures}  {target}", flush=True
                )


if __name__ == "__main__":
    main()
