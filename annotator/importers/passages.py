"""Text whose citations are still keys, and setting them as a reader of the paper would see them.

LaTeX and Markdown sources say only which work is cited. Its names, year or number come from the
bibliography, and can be set only once all the citations are known.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import Literal

from annotator.domain.paper import ParagraphKind, Reference
from annotator.importers.draft import Block, BlockWriter, Call, Heading, Mark

# (Lee, 1999); Lee (1999); Lee, 1999; Lee; (1999); 1999
Form = Literal["bracketed", "narrative", "bare", "author", "bracketed year", "year"]


@dataclass(frozen=True, slots=True)
class Cite:
    key: str
    before: str = ""
    after: str = ""
    without_author: bool = False


@dataclass(frozen=True, slots=True)
class Cluster:
    """The works cited at one place."""

    cites: tuple[Cite, ...]
    form: Form = "bracketed"
    by_name: Form | None = None  # its form instead, if the paper cites by name and year


@dataclass(frozen=True, slots=True)
class Raised:
    text: str


@dataclass(frozen=True, slots=True)
class Note:
    """A note at the place of its mark. It is shown as a passage of its own."""

    pieces: Sequence["Piece"]


# A function stands for words that are known only at the end, such as a later section's number.
Piece = str | Cluster | Raised | Note | Callable[[], str]


@dataclass(frozen=True)
class Passage:
    pieces: Sequence[Piece]
    kind: ParagraphKind = "text"


@dataclass(frozen=True)
class Style:
    """`names` holds the names to cite a work by, where the bibliography dictates them."""

    works: Mapping[str, Reference]
    numbered: bool = False
    names: Mapping[str, str] = field(default_factory=dict)


def cited_keys(content: Iterable[object]) -> list[str]:
    """In the order of their first citation."""
    pieces = (piece for each in content if isinstance(each, Passage) for piece in each.pieces)
    clusters = (piece for piece in pieces if isinstance(piece, Cluster))
    return list(dict.fromkeys(cite.key for cluster in clusters for cite in cluster.cites))


def missing_works(keys: Iterable[str], style: Style) -> tuple[str, ...]:
    """A warning, if any keys are in no bibliography."""
    missing = [key for key in keys if key not in style.works]
    if not missing:
        return ()
    return (
        f"No bibliography has {len(missing)} of the cited keys ({', '.join(missing[:3])}), so they "
        "are unresolved. Import the paper together with its bibliography.",
    )


def short_names(work: Reference) -> str:
    if len(work.authors) > 2:
        return f"{work.authors[0]} et al."
    title = work.title.split()
    return " and ".join(work.authors) or " ".join(title[:4]).rstrip(".,:;") or work.id


def listed(works: Iterable[Reference], numbered: bool, first: int = 1) -> list[Reference]:
    """Works as a reference list: numbered as they come, or by name with 2003a and 2003b."""
    if numbered:
        return [replace(work, label=str(number)) for number, work in enumerate(works, first)]
    alike = defaultdict(list)
    for work in sorted(works, key=lambda each: (each.text.casefold(), each.year)):
        alike[short_names(work), work.year].append(work)
    return [
        replace(work, year=work.year + ascii_lowercase[place % 26])
        if len(group) > 1 and work.year.isdigit()
        else work
        for group in alike.values()
        for place, work in enumerate(group)
    ]


def set_content(content: Iterable[Heading | Passage], style: Style) -> tuple[Heading | Block, ...]:
    return tuple(_set_passage(x, style) if isinstance(x, Passage) else x for x in content)


def _set_passage(passage: Passage, style: Style) -> Block:
    writer = BlockWriter()
    pieces = [x() if callable(x) else x for x in passage.pieces if x != ""]
    printed = ["", *(each for each in pieces if not isinstance(each, Note)), ""]
    neighbours = zip(printed, printed[2:], strict=False)
    for piece in pieces:
        if isinstance(piece, Note):
            note = _set_passage(Passage(piece.pieces), style)
            works = tuple(key for mark in note.marks for key in mark.references)
            writer.calls.append(Call(len(writer), len(writer), note.text, works=works))
            continue
        before, after = next(neighbours)
        if isinstance(piece, Cluster):
            touches = not isinstance(before, str) or bool(before[-1:].strip(" \n([–-"))
            _set_cluster(piece, style, writer, touches)
        elif isinstance(piece, Raised):
            writer.raised.append((len(writer), len(writer) + len(piece.text)))
            writer.write(piece.text)
        elif not (piece == " " and isinstance(after, str) and re.match(r"[.,;](\s|$)", after)):
            writer.write(piece)  # but not a space that a footnote or a label left before a stop
    return writer.take(passage.kind)


def _set_cluster(cluster: Cluster, style: Style, writer: BlockWriter, touches: bool) -> None:
    if cluster.by_name and not style.numbered:
        cluster = replace(cluster, form=cluster.by_name)
    brackets = "[]" if style.numbered else "()"
    enclosed = cluster.form in ("bracketed", "bracketed year")
    if enclosed:
        writer.write(f" {brackets[0]}" if touches else brackets[0])
    for place, cite in enumerate(cluster.cites):
        writer.write((", " if style.numbered else "; ") if place else "")
        writer.write(f"{cite.before} " if cite.before else "")
        words, tail = _words(cite, cluster.form, style)
        start = len(writer)
        writer.write(words)
        kind: Literal["name", "formal"] = "name" if cluster.form == "author" else "formal"
        if cluster.form != "year":
            writer.marks.append(Mark(start, len(writer), (cite.key,), kind))
        writer.write(tail)
    writer.write(brackets[1] if enclosed else "")


def _words(cite: Cite, form: Form, style: Style) -> tuple[str, str]:
    """The citation itself, and the note that follows it."""
    after = f", {cite.after}" if cite.after else ""
    work = style.works.get(cite.key)
    if work is None:
        return cite.key, after
    names, year = style.names.get(cite.key) or short_names(work), work.year or "n.d."
    if form == "author":
        return names, after
    if form == "narrative":
        date = f"[{work.label}{after}]" if style.numbered else f"({year}{after})"
        return f"{names} {date}" if names != work.id else date, ""
    if style.numbered and form != "year":
        return work.label, after
    dateless = cite.without_author or form in ("year", "bracketed year")
    return year if dateless else f"{names}, {year}", after
