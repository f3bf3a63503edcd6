"""The citation commands of LaTeX, natbib, biblatex and their kin, and the style they print in."""

import re

from annotator.importers.passages import Cite, Cluster, Form
from annotator.importers.tex.tokens import source_of
from annotator.importers.tex.typesetter import Typesetter

_NAMES: dict[Form, str] = {
    "bracketed": "cite citep parencite autocite footcite smartcite supercite fullcite "
    "cites parencites autocites footcites",
    "narrative": "citet textcite newcite citeA citeN namecite citeasnoun textcites",
    "bare": "citealp citealt citeNP citenum onlinecite",
    "author": "citeauthor citeauthorNP",
    "bracketed year": "citeyearpar shortcite yrcite",
    "year": "citeyear citeyearNP",
}
FORMS = {
    f"\\{spelling}": form
    for form, names in _NAMES.items()
    for name in names.split()
    for spelling in (name, name[0].upper() + name[1:])
}

_AS_A_NOUN = re.compile(r"(^|[.!?]\s|\b(by|in|of|see|to|from|following|unlike|e\.g\.,?))\s*$", re.I)
_NUMBERED = re.compile(
    r"natbib\S*\bnumbers|\b(numbers|super)\b\S*natbib|citestyle\S*(numbers|super)|revtex|IEEEtran"
    r"|bibliographystyle:(plain|unsrt\w*|abbrv|alpha|ieee\w*|splncs\w*|vancouver|nature\w*|siam\w*"
    r"|acm|ams\w+|plos\w*|\S*-num\S*|ACM-Reference-Format)\s",
    re.IGNORECASE,
)
_BY_NAME = re.compile(r"author-?year|style=\S*?(apa|chicago|harvard|mla|authortitle|unified)")


def read_cluster(command: str, typesetter: Typesetter) -> Cluster:
    stream, form = typesetter.stream, FORMS[command]
    stream.take("*")
    cites: list[Cite] = []
    while True:
        first, second = stream.optional(), stream.optional()
        before, after = (None, first) if second is None else (first, second)
        if stream.peek().startswith("<"):  # apacite: \cite<see>{key}
            before = [source_of(stream.until("{", "[")).strip("<>")]
            stream.push(["{"])
        keys = [key.strip().lstrip("*") for key in source_of(stream.argument()).split(",")]
        keys = list(filter(None, keys))
        for place, key in enumerate(keys, 1):
            prefix = typesetter.words(before) if place == 1 else ""
            cites.append(Cite(key, prefix, typesetter.words(after) if place == len(keys) else ""))
        if not command.endswith("cites") or stream.peek() not in ("{", "["):
            return Cluster(tuple(cites), form)


def form_in_context(before: str) -> Form:
    """Packages disagree on what a plain `\\cite` prints, so the sentence decides."""
    if re.search(r"\([^()]*$", before):
        return "bare"
    return "narrative" if _AS_A_NOUN.search(before) else "bracketed"


def is_numbered(settings: str) -> bool | None:
    """From the class, packages and styles that the paper names; None if they do not say."""
    if _BY_NAME.search(settings):
        return False
    return True if _NUMBERED.search(settings) or "{biblatex}" in settings else None
