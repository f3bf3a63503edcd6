"""Papers a second that `annotator predict` labels in both schemes, and its memory.

python -m benchmarks.predict [--quick], with ANNOTATOR_CORPORA naming the data folder.
The zones are learnt from `az`, and the functions from the sample papers.
"""

import json
import os
import re
import shutil
import tarfile
from collections import Counter
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq
from distributed import LocalCluster

from annotator.services.admin.demo import create_demo
from benchmarks.commands import Cost, measured
from benchmarks.harness import command_line, corpus_path

_WORD = re.compile(rb"(?<= )[a-z]{5,}(?=[ ,.][^<>]*<)")  # in running text, not in a tag


def copy_papers(sources: list[Path], copies: int, folder: Path) -> None:
    """Each copy of an XML paper spells anew the words that no other paper has.

    It then brings as many unseen words as a new paper would, and no cache of words is flattered.
    """
    texts = {each: each.read_bytes() for each in sources if each.suffix != ".pdf"}
    papers_with = Counter(word for text in texts.values() for word in set(_WORD.findall(text)))
    folder.mkdir()
    for number, letter in enumerate(ascii_lowercase[:copies]):

        def respelt(match: re.Match[bytes], mark: bytes = letter.encode()) -> bytes:
            word = match[0]
            return word[:2] + mark + word[2:] if papers_with[word] == 1 else word

        for source in sources:
            copy = Path(shutil.copyfile(source, folder / f"{number}-{source.name}"))
            if number and source in texts:
                copy.write_bytes(_WORD.sub(respelt, texts[source]))


def with_cpu_time(project: Path, words: list[object], cores: int | None) -> tuple[Cost, float]:
    """The CPU time is of the command and its children. Windows does not tell it."""
    before = os.times()
    cost = measured(project, words, cores)
    return cost, sum(os.times()[2:4]) - sum(before[2:4])


def report(title: str, count: int, cost: Cost, cpu_seconds: float) -> None:
    a_cpu_second = f"{count / cpu_seconds:5.2f}" if cpu_seconds else "?"
    print(
        f"  {count:4} × {title:16} {count / cost.seconds:5.2f} papers a second,",
        f"{a_cpu_second} a CPU second ({cpu_seconds:.1f} s)  {cost.megabytes:4.0f} MB",
        flush=True,
    )


def predict(project: Path, sources: list[Path], copies: int, cores: int) -> None:
    with TemporaryDirectory() as scratch:
        papers, output = Path(scratch, "papers"), Path(scratch, "out.jsonl")
        copy_papers(sources, copies, papers)
        costs = with_cpu_time(project, ["predict", papers, "-o", output], cores)
        with output.open("rb") as lines:
            documents = {json.loads(line)["document"] for line in lines}
    assert len(documents) == copies * len(sources)
    report(f"{sources[0].parent.name}, cores: {cores}", len(documents), *costs)


def on_cluster(project: Path, sources: list[Path], copies: int, address: str) -> None:
    with TemporaryDirectory() as scratch:
        papers, archive, output = (Path(scratch, name) for name in ("papers", "a.tar.gz", "out"))
        copy_papers(sources, copies, papers)
        with tarfile.open(archive, "w:gz") as packed:
            packed.add(papers, papers.name)
        words = ["predict", archive, "--cluster", address, "-o", output]
        costs = with_cpu_time(project, words, None)
        documents = pq.read_table(output, columns=["document"])["document"].unique()
    assert len(documents) == copies * len(sources)
    report("jats, in a tar", len(documents), *costs)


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
        if quick:
            return
        print("Memory is flat if a tenth of the papers need as much")
        predict(project, jats, 1, 1)
        print("With two workers on this computer. CPU time and memory are the command's alone")
        local = {"host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
            for copies in (1, 10):
                on_cluster(project, jats, copies, cluster.scheduler_address)


if __name__ == "__main__":
    main()
