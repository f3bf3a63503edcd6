"""A labelled corpus in another language, made by translating an English one by machine."""

import csv
import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.learning.folds import shuffled
from annotator.services.learner.evaluation import read_labelled
from benchmarks.harness import corpus_path
from benchmarks.learning_corpora import Corpus, raamove

TRANSLATOR = "google-t5/t5-small"
_BATCH = 32


def german_raamove(abstracts: int) -> Corpus:
    """Each sentence keeps the label that people gave its English original.

    The table is kept beside the vectors, in the folder that ANNOTATOR_ENCODINGS names.
    """
    english = raamove()
    with TemporaryDirectory() as scratch:
        file = Path(os.environ.get("ANNOTATOR_ENCODINGS", scratch), f"raamove-de-{abstracts}.csv")
        if not file.exists():
            _write(file, set(shuffled(each.paper.id for each in english.papers)[:abstracts]))
        return replace(english, papers=list(read_labelled([file], english.scheme)))


def _write(file: Path, papers: set[str]) -> None:
    with corpus_path("zones", "raamove.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["document"] in papers]
    german = _in_german({row["text"] for row in rows})
    with file.open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table)
        writer.writerow(["document", "text", "label"])
        writer.writerows((row["document"], german[row["text"]], row["label"]) for row in rows)


def _in_german(sentences: set[str]) -> dict[str, str]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TRANSLATOR)
    model = AutoModelForSeq2SeqLM.from_pretrained(TRANSLATOR)
    ordered = sorted(sentences, key=lambda text: (len(text), text))  # so that batches pad little
    german: list[str] = []
    for start in range(0, len(ordered), _BATCH):
        asked = [f"translate English to German: {each}" for each in ordered[start : start + _BATCH]]
        batch = tokenizer(asked, return_tensors="pt", padding=True)
        made = model.generate(**batch, max_new_tokens=2 * batch["input_ids"].shape[1])
        german += tokenizer.batch_decode(made, skip_special_tokens=True)
    return dict(zip(ordered, german, strict=True))
