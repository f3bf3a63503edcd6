"""The agent and action recogniser of Teufel and Moens (2000), Figure 5."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotator.learning.grammar import Match
from annotator.learning.tagging import lemma
from annotator.learning.tokens import CITED

FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})
NEGATION_WINDOW = 6
AGENT_WINDOW = 16
_BOUNDARIES = frozenset({",", ";", ":"})
_SUBORDINATORS = frozenset(
    {"that", "because", "although", "though", "while", "whereas", "if", "when", "but", "whether"}
)
_CLAUSE_OPENERS = _BOUNDARIES | _SUBORDINATORS


@dataclass(frozen=True, slots=True)
class Clause:
    """A finite verb with what belongs to it. Positions count words."""

    finite: int
    verb: int  # the main verb, which carries the meaning
    lemma: str
    tense: str  # present, past or future, then _perfect and _continuous where they apply
    voice: str
    modal: str  # the auxiliary, or empty
    negated: bool
    action: str  # empty when the lexicon lacks the verb
    agent: str  # empty when no pattern matches
    agent_start: int
    agent_end: int


def find_clauses(
    words: Sequence[str], tags: Sequence[str], matches: Iterable[Match]
) -> list[Clause]:
    starting: list[list[Match]] = [[] for _ in words]
    for match in matches:
        if match.name.startswith(("agent=", "action=", "@NEGATION")):
            starting[match.start].append(match)
    clauses: list[Clause] = []
    for finite, tag in enumerate(tags):
        if tag not in FINITE_TAGS or finite < (floor := clauses[-1].verb + 1 if clauses else 0):
            continue
        chain = _verb_chain(words, tags, finite)
        verb = chain[-1]
        auxiliaries = [lemma(words[index]) for index in chain[:-1]]
        passive = auxiliaries[-1:] == ["be"] and tags[verb] in ("VBN", "VBD")
        agent = _by_phrase(words, tags, starting, verb) if passive else None
        # A passive's subject is no agent, yet "our method is based on" does say whose work it is.
        agent = agent or _subject(words, tags, starting, floor, finite)
        action = _longest(starting[verb], "action=")
        window = range(finite, _clause_end(words, tags, verb, finite + NEGATION_WINDOW + 1))
        clauses.append(
            Clause(
                finite,
                verb,
                lemma(words[verb]),
                _tense(words[finite], tag, auxiliaries, [tags[index] for index in chain]),
                "passive" if passive else "active",
                words[finite] if tag == "MD" else "",
                any(each.name.startswith("@NEGATION") for at in window for each in starting[at]),
                action.name.removeprefix("action=") if action else "",
                agent.name.removeprefix("agent=") if agent else "",
                agent.start if agent else finite,
                agent.end if agent else finite,
            )
        )
    return clauses


def _verb_chain(words: Sequence[str], tags: Sequence[str], finite: int) -> list[int]:
    """The finite verb and the forms that it governs: "may not have been tested"."""
    chain = [finite]
    for index in range(finite + 1, min(finite + 8, len(words))):
        last = chain[-1]
        if tags[last] != "MD" and lemma(words[last]) not in ("be", "have", "do"):
            break
        if tags[index].startswith("VB") and tags[index] != "VBZ":
            chain.append(index)
        elif not tags[index].startswith("RB") and words[index] != "first":
            break
    return chain


def _tense(word: str, tag: str, auxiliaries: Sequence[str], tags: Sequence[str]) -> str:
    tense = "future" if word in ("will", "shall") else "past" if tag == "VBD" else "present"
    return tense + "_perfect" * ("have" in auxiliaries) + "_continuous" * ("VBG" in tags)


def _clause_end(words: Sequence[str], tags: Sequence[str], verb: int, limit: int) -> int:
    limit = min(limit, len(words))
    ends = (i for i in range(verb + 1, limit) if words[i] in _BOUNDARIES or tags[i] in FINITE_TAGS)
    return next(ends, limit)


def _by_phrase(
    words: Sequence[str], tags: Sequence[str], starting: Sequence[Sequence[Match]], verb: int
) -> Match | None:
    for index in range(verb + 1, _clause_end(words, tags, verb, verb + AGENT_WINDOW) - 1):
        if words[index] == "by" or (words[index] == "in" and words[index + 1] in CITED):
            return _longest(starting[index + 1], "agent=")
    return None


def _subject(
    words: Sequence[str],
    tags: Sequence[str],
    starting: Sequence[Sequence[Match]],
    floor: int,
    finite: int,
) -> Match | None:
    """The agent pattern that heads the noun phrase before the verb."""
    floor = max(floor, finite - AGENT_WINDOW)
    end = finite
    if end > floor and words[end - 1] == ",":  # step over an insertion: "Lee, however, argues"
        end = next((i for i in reversed(range(floor, end - 1)) if words[i] == ","), end - 1)
    start = end
    while start > floor and words[start - 1] not in _CLAUSE_OPENERS:
        start -= 1
        if words[start] in ("we", "i", "he", "she", "they"):
            break
    for index in range(start, end):
        # A citation after a noun is a parenthesis, and what follows a preposition is no subject.
        if index > start and (
            tags[index - 1] in ("IN", "TO")
            or (words[index] in CITED and tags[index - 1].startswith("NN"))
        ):
            continue
        if agent := _longest((each for each in starting[index] if each.end <= end), "agent="):
            return agent
    return None


def _longest(matches: Iterable[Match], prefix: str) -> Match | None:
    """Of equally long matches, the vague REF gives way to any other."""
    if not (fitting := [match for match in matches if match.name.startswith(prefix)]):
        return None
    return max(fitting, key=lambda each: (each.end, each.name != "agent=REF", each.name))
