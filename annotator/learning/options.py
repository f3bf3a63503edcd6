"""What a project can set about training. Importing this loads no learning library."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from annotator.learning.encoder import Encoder

DEFAULT_ENCODER = "FacebookAI/roberta-base"


@dataclass(frozen=True)
class Options:
    # The project's own lexicon files, name to text. They extend the shipped ones.
    lexicons: Mapping[str, str] = field(default_factory=dict)
    struck: frozenset[tuple[str, str]] = frozenset()  # (label, phrase) struck out by the lead
    max_labels: int = 20_000  # above this, training takes a sample of the papers
    seed: int = 0
    encoder: "Encoder | None" = None


DEFAULTS = Options()
