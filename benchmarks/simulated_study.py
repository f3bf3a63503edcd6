"""Many long simulated studies, each checked against a plain model after every step.

python -m benchmarks.simulated_study [--seed N] [--studies N] [--steps N] [--shrink] [CHECK...]
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import show
from tests.simulation.checks import CHECKS
from tests.simulation.state import make_template
from tests.simulation.study import simulate


def main() -> None:
    by_name = {check.__name__: check for check in CHECKS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"only these of {', '.join(by_name)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--studies", type=int, default=40)
    parser.add_argument("--steps", type=int, default=80)
    parser.add_argument("--shrink", action="store_true", help="look for the shortest failure")
    given, began = parser.parse_args(), time.monotonic()
    if unknown := set(given.checks) - by_name.keys():
        parser.error(f"there is no check {min(unknown)}")
    checks = [by_name[name] for name in given.checks or by_name]
    with TemporaryDirectory() as folder:
        template = make_template(Path(folder))
        simulate(template, given.seed, given.studies, given.steps, checks, given.shrink)
    what = f"{given.studies} studies of up to {given.steps} steps passed"
    show(what, f"{time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
