"""Reference lists that BibTeX or biber has already set: `thebibliography` and `.bbl` files."""

import re
from dataclasses import dataclass, field

from annotator.domain.paper import Reference
from annotator.importers.bibliography import make_work
from annotator.importers.tex.tokens import Stream, Tokens, source_of, tokenise
from annotator.importers.tex.typesetter import Typesetter, plain

_NAMES_AND_YEAR = re.compile(r"(.+?)[\s,(]+(\d{4}[a-z]?|n\.d\.|in press|(?<=\()(?=\)))(?:\)|$)")
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"


@dataclass
class ReferenceList:
    works: dict[str, Reference] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # to cite each work by, where given

    def read_items(self, tokens: Tokens, typesetter: Typesetter) -> None:
        """What precedes the first item is the style's own macros, which are passed over."""
        starts = [at for at, token in enumerate(tokens) if token == "\\bibitem"]
        stream = Stream()
        for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
            with stream.reading(_with_journals(tokens[start + 1 : end])):
                tag, key = _tag(stream.optional() or [], typesetter), source_of(stream.argument())
                text = typesetter.words(stream.until("\\end"))
            label, year = tag or str(len(self.works) + 1), ""
            if match := _NAMES_AND_YEAR.match(tag):
                self.names[key] = match[1].strip('" ')
                label, year = str(len(self.works) + 1), match[2]
            self.works.setdefault(key, Reference(key, text or key, year=year, label=label))


def _with_journals(tokens: Tokens) -> list[str]:
    r"""Astronomy's classes define a command for each journal, such as `\apj`."""
    return [
        token[1:].upper()
        if re.fullmatch(r"\\[a-z]{2,6}", token) and before == " " and after[:1] == ","
        else token
        for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
    ]


def _tag(tokens: Tokens, typesetter: Typesetter) -> str:
    """An item's label, with each package's way of giving names and year as "Lee (1999)"."""
    stream = typesetter.stream
    with stream.reading([token for token in tokens if token != "\\protect"]):
        if stream.take("\\citeauthoryear"):
            parts = [part for _ in range(3) if (part := typesetter.words(stream.argument()))]
            return "{} ({})".format(*parts[-2:]) if len(parts) > 1 else ""
        if stream.take("\\citename") or stream.take("\\astroncite"):
            return f"{typesetter.words(stream.argument())} ({typesetter.words(stream.until())})"
    return typesetter.words(tokens)


def biber_works(text: str) -> dict[str, Reference]:
    """The entries of the `.bbl` file that biblatex uses, which holds fields and not set text."""
    works = {}
    for entry in text.split("\\entry{")[1:]:
        key = entry.partition("}")[0]
        fields = {
            name: plain(value) for name, value in re.findall(rf"\\field\{{(\w+)\}}{_BRACED}", entry)
        }
        names = re.search(
            r"\\name\{(?:author|editor)\}(.*?)(?=\\(?:name|list|strng|field)\b|\Z)", entry, re.S
        )
        people = []
        for person in re.split(r"hash=", names[1])[1:] if names else ():
            parts = {
                name: _name(value) for name, value in re.findall(rf"\b(\w+)={_BRACED}", person)
            }
            surname = f"{parts.get('prefix', '')} {parts.get('family', '')}".strip()
            people.append((parts.get("given", ""), surname))
        details = [
            fields.get(name, "") for name in ("journaltitle", "booktitle", "volume", "pages")
        ]
        doi = re.search(r"\\verb\{doi\}\s*\\verb (\S+)", entry)
        date, title = fields.get("year", ""), fields.get("title", "")
        works[key] = make_work(key, people, date, title, details, doi[1] if doi else "")
    return works


def _name(source: str) -> str:
    return Typesetter().words(tokenise(re.sub(r"\\bibnamedelim[a-z]", " ", source)))
