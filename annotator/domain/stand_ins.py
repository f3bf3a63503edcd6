"""Citations found in the text of an export of sentences, which does not list the paper's own.

They stand in until an export of citations comes. Their ids lie far above those of any real paper,
so that the ids in that export are still free: c1012001 is the first in s12.
"""

from collections.abc import Iterator
from itertools import count

from annotator.domain.paper import id_number

_FIRST = 1_000_000
_A_SENTENCE = 1_000  # more than a sentence may have


def stand_in_numbers(sentence: str) -> Iterator[int]:
    return count(_FIRST + _A_SENTENCE * id_number(sentence) + 1)


def is_stand_in(citation: str) -> bool:
    return id_number(citation) > _FIRST
