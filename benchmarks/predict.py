"""Papers a second that `annotator predict` labels in both schemes, on one core and on two.

python -m benchmarks.predict [--quick], with ANNOTATOR_CORPORA naming the data folder.
The zones are learnt from `az`, and the functions from the sample papers.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.services.admin.demo import create_demo
from benchmarks.commands import measured
from benchmarks.harness import command_line, corpus_path


def predict(project: Path, sources: list[Path], copies: int, cores: int) -> None:
    with TemporaryDirectory() as scratch:
        papers, output = Path(scratch, "papers"), Path(scratch, "out.jsonl")
        papers.mkdir()
        for number in range(copies):
            for source in sources:
                shutil.copy(source, papers / f"{number}-{source.name}")
        cost = measured(project, ["predict", papers, "-o", output], cores)
        with output.open("rb") as lines:
            documents = [json.loads(line)["document"] for line in lines]
    count = copies * len(sources)
    assert len(set(documents)) == count
    print(
        f"  {count:4} × {sources[0].parent.name:4} cores: {cores}",
        f"{count / cost.seconds:5.2f} papers a second",
        f"({len(documents) / cost.seconds:,.0f} labels)  {cost.megabytes:4.0f} MB",
        flush=True,
    )


def main() -> None:
    quick = command_line(__doc__, "one copy of the JATS papers only").quick
    jats = sorted(corpus_path("papers", "jats").glob("*xml"))
    pdf = sorted(corpus_path("papers", "pdf").glob("*.pdf"))
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        create_demo(project)[0].close()
        if not quick:
            measured(project, ["import", corpus_path("az"), "--gold"])
        measured(project, ["train"])
        print("The whole command, start-up included, and the peak memory of all its processes")
        for sources, copies in [(jats, 1)] if quick else [(jats, 10), (pdf, 2)]:
            for cores in (1, 2):
                predict(project, sources, copies, cores)
        if not quick:
            print("Memory is flat if a tenth of the papers need as much")
            predict(project, jats, 1, 2)


if __name__ == "__main__":
    main()
