"""Finding sentences by their checksums in a file's words, however a reader once divided them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from heapq import heappop, heappush
from itertools import accumulate

from annotator.exporters.rows import checksum

# Where a sentence may end: after a stop, with any brackets and citations that cling to it.
_END = re.compile(r"[.?!:;…][^\s.?!:;…]{0,30}(?= )|[。！？][”’）]?|(?<=[\d\])])(?= [A-Z])")
_REACH = 25  # pieces that may stand between the two parts of a sentence
_TELLING = 20  # characters by which the end of a sentence is found
_MOST_TRIES = 20_000
_NEAREST = 5  # places on either side of an interruption at which the sentence may start or end


def spliced(
    pieces: Sequence[str], lengths: AbstractSet[int], wanted: AbstractSet[str]
) -> Iterator[tuple[str, str]]:
    """Each wanted checksum that is found, with its text.

    The pieces are lines or paragraphs. A sentence may leap over a few of them, as it does over a
    figure, a footnote or a running head. For more than one leap, see `following`.
    """
    text = " ".join(pieces)
    edges = [0, *accumulate(len(each) + 1 for each in pieces)]
    ends = sorted({*(each.end() for each in _END.finditer(text)), *(x - 1 for x in edges[1:])})
    starts = [0, *(end + (text[end : end + 1] == " ") for end in ends)]
    longest = max(lengths, default=0)

    def tails(end: int) -> list[str]:
        last = bisect_left(starts, end)
        return [text[x:end] for x in starts[max(0, last - _NEAREST) : last] if end - x < longest]

    def heads(start: int) -> list[str]:
        first = bisect_right(ends, start)
        return [text[start:x] for x in ends[first : first + _NEAREST] if x - start < longest]

    openings = [heads(start) for start in edges[:-1]]
    for place, edge in enumerate(edges[1:], 1):
        near = {x for each in openings[max(0, place - _REACH) : place + _REACH] for x in each}
        for tail in tails(edge - 1):
            for start in _joinings(tail):
                for whole in (start + x for x in near if len(start) + len(x) in lengths):
                    if (found := checksum(whole)) in wanted:
                        yield found, whole


def following(pieces: Sequence[str], before: str, length: int, wanted: str) -> str | None:
    """The sentence after `before`, if it is made of any of the next pieces, in their order."""
    ending = before[-_TELLING:]
    for place, piece in enumerate(pieces):
        if (at := piece.rfind(ending)) >= 0:
            rest = [piece[at + len(ending) :].lstrip(), *pieces[place + 1 : place + _REACH]]
            return _chained([each for each in rest if each], length, wanted)
    return None


def _chained(pieces: Sequence[str], length: int, wanted: str) -> str | None:
    """Those that leave out the fewest pieces are tried first."""
    waiting = [(0, 0, "")]
    for _ in range(_MOST_TRIES):
        if not waiting:
            break
        skipped, place, text = heappop(waiting)
        if place < len(pieces):
            heappush(waiting, (skipped + 1, place + 1, text))
            for start in _joinings(text) if text else ("",):
                if len(longer := start + pieces[place]) < length:
                    heappush(waiting, (skipped, place + 1, longer))
                elif checksum(longer[:length]) == wanted:
                    return longer[:length]
    return None


def _joinings(tail: str) -> tuple[str, ...]:
    if tail.endswith("-"):
        return tail[:-1], tail, f"{tail} "
    return (tail, f"{tail} ") if tail.endswith(("–", "—", "/")) else (f"{tail} ",)
