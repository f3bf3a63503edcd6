"""A paper as one coloured page, which needs no other file and runs no script."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from annotator.domain.paper import Sentence
from annotator.exporters.corpus import Corpus, Entry, Part
from annotator.exporters.templating import template


def render(corpus: Corpus, part: Part) -> bytes:
    """For gold and predictions, which have at most one entry a unit."""
    counts = Counter(
        (bool(x.unit.citation), name) for x in part.entries for name in corpus.labels_of(x)
    )
    page = template("paper.html").render(
        paper=part.paper,
        schemes={scheme.unit: scheme for scheme in corpus.schemes},
        entries={entry.unit.id: entry for entry in part.entries},
        counts=counts,
        predicted=corpus.what == "predicted",
        pieces=_pieces,
    )
    return page.encode()


def _pieces(
    sentence: Sentence, entries: Mapping[str, Entry]
) -> Iterator[tuple[str, Sequence[Entry]]]:
    """The sentence in runs of text, each with the labelled citations that end it."""
    labelled = sorted((x for x in sentence.citations if x.id in entries), key=lambda x: x.end)
    written = 0
    for end, run in groupby(labelled, lambda each: each.end):
        citations = list(run)
        start = max(written, min(each.start for each in citations))
        yield sentence.text[written:start], ()
        yield sentence.text[start:end], [entries[each.id] for each in citations]
        written = end
    yield sentence.text[written:], ()
