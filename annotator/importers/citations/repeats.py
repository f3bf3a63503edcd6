"""“(ibid.)” and its like in running text, which cite the work that was cited last."""

import re
from collections.abc import Iterator, Sequence

from annotator.domain.language import citing
from annotator.importers.draft import Block, Mark
from annotator.importers.spans import Cover

_REPEAT = re.compile(
    rf"(?i)[(\[;] ?(?:{citing('see')},? )?(?P<word>{citing('same_work')}|ibid\b)"
    rf"(?= ?[,:;)\]]| {citing('pages')}| \d)"
)


def with_repeats(blocks: Sequence[Block], marks: Sequence[list[Mark]]) -> Iterator[list[Mark]]:
    """Each block's marks and these. After a bracket of several works, it is the last of them."""
    last: tuple[str, ...] = ()
    for block, own in zip(blocks, marks, strict=True):
        taken = Cover((mark.start, mark.end) for mark in own)
        spans = (each.span("word") for each in _REPEAT.finditer(block.text))
        repeats = [Mark(*span) for span in spans if not taken.overlaps(*span)]
        found = []
        for mark in sorted(own + repeats, key=lambda each: each.start):
            if mark not in repeats:
                last = mark.references[-1:] if mark.kind == "formal" else last
            elif last:
                found.append(Mark(mark.start, mark.end, last))
        yield own + found
