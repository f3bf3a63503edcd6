"""Why a label is suggested, in the paper's own words, and the words to propose as evidence."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from annotator.domain.evidence import Evidence
from annotator.domain.paper import Paper
from annotator.learning.evidence_cues import EvidenceCues
from annotator.learning.features import Features, Floats
from annotator.learning.lexicon import Lexicon
from annotator.learning.signals import FACTS, IN_ABSTRACT, Clue
from annotator.learning.tokens import tokenise

MIN_WEIGHT = 0.15  # in log-odds; a weaker signal is not worth naming
MAX_FACTS = 2
MAX_QUOTE = 70  # characters


@dataclass
class Explanation:
    """For one unit, by the label's index. A label that nothing speaks for has no entry."""

    reasons: dict[int, str] = field(default_factory=dict)
    evidence: dict[int, Evidence] = field(default_factory=dict)


def role_weights(lexicon: Lexicon, mixture: Floats) -> dict[str, Floats]:
    """What each signal adds to each label's cue score. A condition's signals share its weight."""
    weights: dict[str, Floats] = defaultdict(lambda: np.zeros(mixture.shape[1]))
    for role, shares in zip(lexicon.roles.values(), mixture, strict=True):
        for condition, weight in role.items():
            signals = [each for each in condition.split() if not each.startswith("!")]
            for signal in signals:
                weights[signal] += shares * weight / len(signals)
    return dict(weights)


def explain(
    paper: Paper,
    features: Features,
    row: int,
    labels: Collection[int],
    weights: Mapping[str, list[float]],
    cues: EvidenceCues,
) -> Explanation:
    """`weights` has, for each signal of the paper's clues and facts, its weight for each label."""
    explanation = Explanation()
    taught = _taught(paper, features, row, cues)
    known = _telling_facts(features, row)
    for label in labels:
        clues = [each for each in features.clues[row] if weights[each.signal][label] >= MIN_WEIGHT]
        # Of two clues of about equal weight, the longer says more to a reader.
        clue = taught.get(label) or max(
            clues,
            key=lambda each: weights[each.signal][label] * min(each.end - each.start, 20) ** 0.5,
            default=None,
        )
        facts = [each for each in known if weights[each][label] >= MIN_WEIGHT]
        facts.sort(key=lambda each: -weights[each][label])
        parts = [FACTS[each] for each in facts[:MAX_FACTS]]
        if clue:
            sentence = paper.sentences[clue.position].sentence
            text = _with_closing_bracket(sentence.text, clue)
            end = clue.start + len(text)
            explanation.evidence[label] = Evidence(text, sentence.id, clue.start, end)
            parts.insert(0, f"“{text}”" if len(text) <= MAX_QUOTE else f"“{text[:MAX_QUOTE]}…”")
        if parts:
            explanation.reasons[label] = ", ".join(parts)
    return explanation


def _telling_facts(features: Features, row: int) -> list[str]:
    """To be in the abstract says nothing where the paper is only its abstract."""
    is_abstract = all(IN_ABSTRACT in features.facts[each] for each in (0, -1))
    return [each for each in features.facts[row] if not (is_abstract and each == IN_ABSTRACT)]


def _with_closing_bracket(sentence: str, clue: Clue) -> str:
    """A citation's span may stop short of the bracket that the clue's words have opened."""
    text, following = sentence[clue.start : clue.end], sentence[clue.end : clue.end + 1]
    opening = {")": "(", "]": "["}.get(following)
    return text + following if opening and text.count(opening) > text.count(following) else text


def _taught(paper: Paper, features: Features, row: int, cues: EvidenceCues) -> dict[int, Clue]:
    """For each label, the longest phrase in the unit's sentence that annotators gave for it."""
    position = int(features.positions[row])
    hits = sorted(cues.find(features.words[position]), key=lambda hit: hit.end - hit.start)
    if not hits:
        return {}
    sentence = paper.sentences[position].sentence
    tokens = tokenise(sentence.text, sentence.citations)
    return {
        hit.label: Clue("", position, tokens[hit.start].start, tokens[hit.end - 1].end)
        for hit in hits
    }
