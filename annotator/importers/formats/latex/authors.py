r"""The names in an `\author` command, which also holds addresses, marks and layout."""

import re
from itertools import takewhile

from annotator.importers.byline import names_in
from annotator.importers.tex.tokens import Stream, Tokens
from annotator.importers.tex.typesetter import Typesetter

_NEXT_AUTHOR = {"\\and", "\\And", "\\AND", "\\alignauthor", "\\name", "\\IEEEauthorblockN"}
_GAPS = {"\\quad", "\\qquad", "\\hfill", "\\enspace", "&"}
_MARKS = {"\\textsuperscript", "\\footnote", "\\IEEEauthorrefmark", "\\Thanks", "\\hspace", "^"}


def authors_in(tokens: Tokens, typesetter: Typesetter) -> list[str]:
    marked = _parted(tokens)
    text = "".join(each for each in typesetter.pieces(marked) if isinstance(each, str))
    authors: list[str] = []
    for block in text.split("\f"):
        lines = [line for line in block.split("\n") if re.search(r"[^\W\d]{2}", line)]
        # Names come first. A later line is more of them only if it lists several or is marked
        # as the first line was: "Google Brain" alone looks just like a name.
        first = names_in(lines[0]) if lines else ()
        more = (names_in(line) if _continues(line, first) else () for line in lines[1:])
        authors += [*first, *(name for names in takewhile(bool, more) for name in names)]
    return authors


def _continues(line: str, first: tuple[str, ...]) -> bool:
    return len(first) > 1 and line.strip()[:1].isalpha() and bool(re.search(r",|\band\b", line))


def _parted(tokens: Tokens) -> list[str]:
    """The same tokens with a form feed between authors' blocks, and commas for gaps and marks."""
    stream = Stream()
    stream.push(tokens)
    parted = []
    while token := stream.next():
        if token in _MARKS:
            stream.skip("m")
            _ = stream.argument() if stream.peek() == "{" and token == "^" else None
            parted.append(",")
        elif token in ("\\IEEEauthorblockA", "\\addr", "\\affaddr"):
            parted.append("\n@")
        else:
            parted.append("\f" if token in _NEXT_AUTHOR else "," if token in _GAPS else token)
    return parted
