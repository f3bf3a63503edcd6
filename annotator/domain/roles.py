"""What a label is like: the roles whose rules suggest it before any training, in plain words."""

import re
from typing import NamedTuple

from annotator.domain.paper import UnitKind

# In the order in which a list offers them. The rules are in `learning/lexicons/`.
ROLES: dict[UnitKind, dict[str, str]] = {
    "sentence": {
        "background": "Background knowledge",
        "importance": "A claim that the topic matters",
        "other": "An account of other work",
        "gap": "A gap or an open problem",
        "contrast": "Criticism of other work, or a contrast with it",
        "basis": "A debt to other work",
        "aim": "An aim",
        "question": "A research question or hypothesis",
        "definition": "A definition",
        "method": "A method",
        "result": "A result",
        "conclusion": "A conclusion",
        "contribution": "A contribution",
        "implication": "An implication or a recommendation",
        "limitation": "A limitation of this work",
        "future": "Future work",
        "hedge": "A hedged claim",
        "textual": "An outline of the paper",
        "own": "Anything about this paper's own work",
    },
    "citation": {
        "neutral": "Background, or a neutral mention",
        "motivation": "A motivation",
        "use": "A use",
        "modification": "A use with changes",
        "basis": "A starting point",
        "extension": "An extension",
        "own-earlier": "The authors' earlier work",
        "related-work": "Closely related work",
        "contrast": "A comparison or contrast of any kind",
        "similarity": "A similarity",
        "difference": "A contrast with this work",
        "contrast-between": "A contrast between cited works",
        "comparison": "A comparison of results",
        "superiority": "A claim that this work is better",
        "support": "Support for a finding",
        "praise": "Praise",
        "positive": "Anything positive: praise, use or agreement",
        "criticism": "Criticism of any kind",
        "weakness": "A weakness of the cited work",
        "future": "Future work",
    },
}


class _Hint(NamedTuple):
    role: str
    words: str  # a regular expression, matched from the start of a word


# The first that matches wins, so a narrow meaning stands before a wide one.
_HINTS: dict[UnitKind, tuple[_Hint, ...]] = {
    "sentence": (
        _Hint("", r"(no|non|not|un) ?hedg"),
        _Hint("aim", r"(occup|fill)\w* (\w+ )?(niche|gap)"),
        _Hint("future", r"future|further (work|research|stud)|outlook"),
        _Hint("gap", r"gaps?\b|niche|problem|challenge|need\b|unknown"),
        _Hint("limitation", r"limitation|limits?\b|caveat"),
        _Hint("question", r"question|hypothes|rqs?\b"),
        _Hint("textual", r"outlin|structure|textual|txt\b|road ?map|layout|signpost|organi[sz]"),
        _Hint("contrast", r"contrast|ctr\b|critici|critique|counter|weakness"),
        _Hint("other", r"(previous|prior|earlier|related|other) (work|research|stud)|literature"),
        _Hint("importance", r"central|importance|motivation"),
        _Hint("implication", r"implication|recommend|application|impact"),
        _Hint("contribution", r"contribut|value|significance|novelty"),
        _Hint("conclusion", r"conclu|discussion|interpret"),
        _Hint("result", r"result|finding|outcome|product\b|observation"),
        _Hint("method", r"method|procedur|approach|experiment|materials?\b|design|preparation"),
        _Hint("aim", r"aims?\b|purpose|goal|objective|present(ing)? (the )?(work|research|study)"),
        _Hint("definition", r"defin"),
        _Hint("background", r"background|bkg\b|territory|context|introduction|generali[sz]ation"),
        _Hint("basis", r"basis|bas\b"),
        _Hint("hedge", r"hedg|speculat|tentative|uncertain"),
        _Hint("own", r"own\b"),
    ),
    "citation": (
        _Hint("", r"(no|non|not) "),
        _Hint("future", r"future"),
        _Hint("own-earlier", r"self\b|own\b"),
        _Hint("related-work", r"related"),
        _Hint("contrast", r"compar\w* (\w+ )?contrast|contrast\w* (\w+ )?compar"),
        _Hint("weakness", r"weak|shortcoming|limitation"),
        _Hint("criticism", r"critici|critique|critical|negat|neg\b|disagree|disput|refut"),
        _Hint("praise", r"prais|compliment"),
        _Hint("positive", r"positive|pos\b|approv|favou?rabl|endors"),
        _Hint("superiority", r"superior|better|outperform"),
        _Hint("support", r"support|substantiat|confirm|corroborat|agree"),
        _Hint("comparison", r"result|baseline"),
        _Hint("similarity", r"similar"),
        _Hint("difference", r"differ|contrast"),
        _Hint("contrast", r"compar"),
        _Hint("modification", r"modif|adapt"),
        _Hint("extension", r"exten[ds]|continu|build"),
        _Hint("basis", r"basis|based|foundation|starting"),
        _Hint("motivation", r"motiv|inspir"),
        _Hint("use", r"us(e|es|ed|ing|age)\b|method|appl[iy]|tool|data|utili[sz]"),
        _Hint("neutral", r"neut|background|mention|perfunctory|objective|other\b|none\b"),
    ),
}


def guess_role(name: str, unit: UnitKind, title: str = "") -> str:
    """The role that a label's name speaks of, or else its title. Empty if neither does."""
    for text in (name, title):
        parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # as in CompareOrContrast
        words = " ".join(re.findall(r"[^\W\d_]+", parted.casefold()))
        for hint in _HINTS[unit]:
            if re.search(rf"\b(?:{hint.words})", words):
                return hint.role
    return ""
