"""Citations in the footnotes of a history paper, against a model-labelled list of their works."""

import tomllib
import unicodedata
from pathlib import Path

from annotator.importers.batch import read_file
from benchmarks.harness import command_line, corpus_path, show


def main() -> None:
    command_line(__doc__, "the same")
    truth = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    missed = [(note, work) for note, works in truth.items() for work in works]
    wanted, wrong = len(missed), []
    paper = read_file(corpus_path("wild", "oup-history.pdf"))[0].paper
    entries: dict[str, str] = {}  # a work must have one entry, however often it is cited
    for unit in paper.citations:
        note = unicodedata.normalize("NFKC", unit.text)
        entry = paper.references_by_id.get((unit.citation and unit.citation.reference) or "")
        text = entry.text if entry else ""
        fits = (x for n, x in missed if n == note and all(word in text for word in x.split()))
        if (work := next(fits, "")) and entries.setdefault(work, text) == text:
            missed.remove((note, work))
        else:
            wrong.append((note, text))
    right = wanted - len(missed)
    show(f"Precision, of {len(paper.citations)} found", f"{right / (right + len(wrong)):.3f}")
    show(f"Recall, of {wanted} citations", f"{right / wanted:.3f}")
    for what, pairs in (("Wrong", wrong), ("Missed", missed)):
        for note, words in pairs:
            print(f"{what} in note {note}: {words[:70]}")


if __name__ == "__main__":
    main()
