"""A file read for `rebuild`: literally, and with its words also as they follow one another.

Which words are running text, and where a sentence ends, is a reader's judgement, and readers
improve. The file's words in their order stay the same.
"""

from collections.abc import Container
from dataclasses import dataclass

from annotator.domain.paper import Paper
from annotator.domain.text import decode
from annotator.importers.finding import Found
from annotator.importers.literal import literally
from annotator.importers.normalise import clean
from annotator.importers.reading import parse
from annotator.importers.registry import Format
from annotator.importers.source import Source


@dataclass(frozen=True)
class Verbatim:
    papers: tuple[Paper, ...] = ()
    runs: tuple[list[str], ...] = ()  # each has the whole file, as lines or paragraphs


def read_verbatim(wanted: Container[str], form: Format, source: Source, found: Found) -> Verbatim:
    """A task for `map_paths`. Files whose names are not `wanted` are passed over."""
    if found.name not in wanted:
        return Verbatim()
    with literally():
        papers = tuple(each.paper for each in parse(form, source, found.path.name))
        runs = ([text for each in run if (text := clean(each))] for run in _runs(form, source))
        return Verbatim(papers, tuple(runs))


def _runs(form: Format, source: Source) -> list[list[str]]:
    """In the other formats the file itself says what is running text. Readers are slow to load."""
    if form.name == "pdf":
        from annotator.importers.formats.pdf.verbatim import passages

        return passages(source)
    if form.name == "word":
        from annotator.importers.formats.word.reader import paragraph_texts

        return [paragraph_texts(source)]
    return [decode(source.data).splitlines()] if form.name in ("text", "markdown") else []
