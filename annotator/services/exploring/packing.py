"""How a paper's labels and citations are packed, so that a thousand papers load in milliseconds.

A layer has a code for each unit in reading order: 0 for no label, n for the scheme's nth label,
and -n when that is the model's guess. Where a unit may have several, n is the first of them, and
bits say which they are (`label_codes`). Stances are coded alike, with `INFERRED` added to one that
comes from a zone. An outline has a record for each citation, and for each bibliography entry the
address of the entry that describes its work.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from annotator.domain.paper import Paper, Reference
from annotator.domain.referents import referents
from annotator.domain.scheme import Scheme
from annotator.exploring.label_codes import LabelCodes, bits_field, bits_of, read_bits
from annotator.exploring.meanings import STANCES
from annotator.exploring.mentions import Mention
from annotator.exploring.verdicts import Verdict
from annotator.exploring.words import PAPER_BITS

GOLD_AND_MODEL = 0  # in the place of an assignment's id
INFERRED = 16

CODE = np.dtype("<i2")
ADDRESS = np.dtype("<i8")
# `entry` is the reference's number in the bibliography, or 0 for a citation that has none.
CITATION = np.dtype([("sentence", "<i4"), ("entry", "<i4"), ("self", "?")])

REFERENCE = TypeAdapter(Reference)
MENTIONS = TypeAdapter(list[Mention])


def address(paper_id: int, number: int) -> int:
    return paper_id << PAPER_BITS | number


def split_address(packed: int) -> tuple[int, int]:
    return divmod(int(packed), 1 << PAPER_BITS)


def pack(values: Iterable[Any], kind: np.dtype[Any]) -> bytes:
    return np.array(list(values), kind).tobytes()


def pack_citations(paper: Paper) -> bytes:
    numbers = {each.id: number for number, each in enumerate(paper.references, 1)}
    references = referents(paper)
    return pack(
        (
            (unit.position, numbers.get(references.get(unit.id, ""), 0), citation.is_self)
            for unit in paper.citations
            if (citation := unit.citation)
        ),
        CITATION,
    )


def unpack_citations(
    outlines: Sequence[Any],
) -> tuple[NDArray[Any], NDArray[np.int64], NDArray[np.int64]]:
    """Several papers' citations, with each one's outline by its index, and its work's address."""
    counts = [len(each.citations) // CITATION.itemsize for each in outlines]
    lengths = [len(each.works) // ADDRESS.itemsize for each in outlines]
    citations = unpack((each.citations for each in outlines), CITATION)
    places = spread(offsets(lengths), counts) + citations["entry"]
    works = unpack((each.works for each in outlines), ADDRESS)[places]
    return citations, spread(range(len(outlines)), counts), works


def unpack_works(by_paper: Mapping[int, bytes]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The address of every bibliography entry of these papers, and that of its work."""
    lengths = [len(each) // ADDRESS.itemsize for each in by_paper.values()]
    numbers = np.arange(sum(lengths)) - spread(offsets(lengths), lengths)
    entries = spread(list(by_paper), lengths) << PAPER_BITS | numbers
    return entries, unpack(by_paper.values(), ADDRESS)


def label_record(scheme: Scheme) -> np.dtype[Any]:
    return np.dtype([("code", CODE), *bits_field(scheme)])


def pack_labels(scheme: Scheme, verdicts: Iterable[Verdict | None]) -> bytes:
    @cache
    def record(label: str | None, is_guess: bool) -> tuple[Any, ...]:
        number = scheme.names.index(scheme.split(label)[0]) + 1 if label else 0
        return -number if is_guess else number, *bits_of(scheme, label)

    records = (record(x.label, x.is_guess) if x else record(None, False) for x in verdicts)
    return pack(records, label_record(scheme))


def unpack_labels(scheme: Scheme, blobs: Iterable[bytes]) -> tuple[LabelCodes, NDArray[Any]]:
    """Several papers' layers as one array, in which a set has a code of its own."""
    records = unpack(blobs, label_record(scheme))
    if not scheme.multiple:
        return LabelCodes(scheme.names), records["code"]
    values, codes = read_bits(scheme, records["bits"])
    return values, (codes + 1) * np.sign(records["code"])


def stance_code(mention: Mention) -> int:
    number = STANCES.index(mention.stance) + 1
    return {None: 0, "model": -number, "zone": number + INFERRED}.get(mention.source, number)


def unpack(blobs: Iterable[bytes], kind: np.dtype[Any]) -> NDArray[Any]:
    """Several papers' packed values, joined into one array."""
    return np.frombuffer(b"".join(blobs), kind)


def spread(values: Sequence[int] | NDArray[Any], counts: Sequence[int]) -> NDArray[np.int64]:
    """Each paper's value, once for each of its units."""
    return np.repeat(np.asarray(values, np.int64), np.asarray(counts, np.int64))


def offsets(counts: Sequence[int]) -> NDArray[np.int64]:
    """Where each paper's units begin."""
    sizes = np.asarray(counts, np.int64)
    return np.cumsum(sizes) - sizes
