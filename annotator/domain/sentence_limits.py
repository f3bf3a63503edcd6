"""How large one sentence may be. Past these, a single paper could hold up pages and the learner."""

from annotator.domain.errors import UserError
from annotator.domain.paper import Sentence

LONGEST_SENTENCE = 50_000  # characters
MOST_CITATIONS = 500  # in one sentence; a range such as [3–6] counts each of its members


def is_oversized(sentence: Sentence) -> bool:
    return len(sentence.text) > LONGEST_SENTENCE or len(sentence.citations) > MOST_CITATIONS


def check_sentence(sentence: Sentence, subject: str = "The sentence") -> None:
    check_size(sentence.text, len(sentence.citations), subject)


def check_size(text: str, citations: int = 0, subject: str = "The sentence") -> None:
    """Raises `UserError` past either limit. `subject` opens the message."""
    if len(text) > LONGEST_SENTENCE:
        limit = f"{LONGEST_SENTENCE:,} characters"
    elif citations > MOST_CITATIONS:
        limit = f"{MOST_CITATIONS:,} citations"
    else:
        return
    raise UserError(
        f"{subject} “{text[:40].strip()}…” has more than {limit}, the limit for one sentence. "
        "Divide it into shorter sentences."
    )
