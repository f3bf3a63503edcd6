"""WebAnno TSV 3.3, for INCEpTION: one span layer a scheme, and one line a token.

It follows the format's appendix in the WebAnno user guide. Where that says that `#Text=` escapes
every reserved character, INCEpTION's reader undoes only backslashes and control characters, so
only those are escaped there.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from annotator.domain.paper import Sentence, UnitKind, unit_id
from annotator.domain.scheme import Scheme
from annotator.domain.wording import listed
from annotator.exporters.corpus import DETAILS, Corpus, Entry, Part, What

_TOKEN = re.compile(r"\w[\w\u0300-\u036f]*|\S")
_RESERVED = re.compile(r"[\\\[\]|_;*\t\n]|->")
_RESERVED_IN_TEXT = re.compile(r"[\\\x00-\x0a\x0c-\x1f]")
_LETTERS = {"\t": "t", "\n": "n", "\f": "f", "\r": "r", "\b": "b"}
_DETAILS: dict[What, tuple[str, ...]] = {**DETAILS, "labels": ("annotator", "round")}


class _Annotation(NamedTuple):
    kind: UnitKind
    start: int
    end: int
    number: int  # ties its tokens together, and tells it from others on the same tokens
    values: tuple[str, ...]


def _layer(scheme: Scheme) -> str:
    words = re.findall(r"[^\W_]+", scheme.name)
    return "".join(word[0].upper() + word[1:] for word in words)


def advice(scheme: Scheme, what: What) -> str:
    return (
        f"Before importing it, give the INCEpTION project a span layer “{_layer(scheme)}” with the "
        f"string features {listed(features(scheme.unit, what))}, and allow any overlap."
    )


def features(kind: UnitKind, what: What) -> tuple[str, ...]:
    return ("label", "evidence", *_DETAILS[what], *(["reference"] if kind == "citation" else ()))


def render(corpus: Corpus, part: Part) -> bytes:
    layers = {each.unit: features(each.unit, corpus.what) for each in corpus.schemes}
    lines = ["#FORMAT=WebAnno TSV 3.3"]
    for each in corpus.schemes:
        lines.append("|".join([f"#T_SP=webanno.custom.{_layer(each)}", *layers[each.unit]]))
    lines.append("")
    annotations: dict[str, list[_Annotation]] = {}
    for number, entry in enumerate(_one_a_label(corpus, part), 1):
        annotation = _annotation(entry, number, corpus.what)
        annotations.setdefault(entry.unit.sentence.id, []).append(annotation)
    first = 0
    for number, unit in enumerate(part.paper.sentences, 1):
        text, here = unit.text, annotations.get(unit.id, [])
        lines += ["", f"#Sentence.id={_text(unit_id(part.paper.id, unit.id))}"]
        lines.append(f"#Text={_text(text)}")
        # Offsets are Java's: UTF-16 units from the start of the document.
        offsets = list(accumulate((1 + (each > "\uffff") for each in text), initial=first))
        for place, (start, end) in enumerate(_tokens(unit.sentence), 1):
            cells = [f"{number}-{place}", f"{offsets[start]}-{offsets[end]}"]
            cells.append(_value(text[start:end]))
            for kind, names in layers.items():
                cells += _cells(
                    [x for x in here if x.kind == kind and x.start <= start < x.end], names
                )
            lines.append("\t".join(cells) + "\t")
        first = offsets[-1] + 1
    return ("\n".join(lines) + "\n").encode()


def _one_a_label(corpus: Corpus, part: Part) -> Iterator[Entry]:
    """INCEpTION stacks a unit's several labels, each with its own evidence."""
    for entry in part.entries:
        for name in corpus.labels_of(entry):
            evidence = entry.evidence and entry.evidence.for_label(name)
            yield entry._replace(label=name, evidence=evidence)


def _annotation(entry: Entry, number: int, what: What) -> _Annotation:
    citation = entry.unit.citation
    kind: UnitKind = "citation" if citation else "sentence"
    known = {
        **entry.details,
        "label": entry.label,
        "evidence": entry.evidence.words if entry.evidence else "",
        "reference": (citation.reference if citation else None) or "",
    }
    values = tuple(_value(str(known[name])) or "*" for name in features(kind, what))
    start, end = (citation.start, citation.end) if citation else (0, len(entry.unit.text))
    return _Annotation(kind, start, end, number, values)


def _tokens(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Words and signs, also cut where a citation starts or ends, so that none needs sub-tokens."""
    cuts = {offset for each in sentence.citations for offset in (each.start, each.end)}
    for start, end in pairwise(sorted({0, len(sentence.text), *cuts})):
        yield from (token.span() for token in _TOKEN.finditer(sentence.text, start, end))


def _cells(stack: Sequence[_Annotation], names: Sequence[str]) -> list[str]:
    return [
        "|".join(f"{each.values[column]}[{each.number}]" for each in stack) or "_"
        for column in range(len(names))
    ]


def _escaped(found: re.Match[str]) -> str:
    return "\\" + _LETTERS.get(found.group(), found.group())


def _text(text: str) -> str:
    return _RESERVED_IN_TEXT.sub(_escaped, text)


def _value(text: str) -> str:
    """The format has no escape for a carriage return in a value, where it would end the line."""
    return _RESERVED.sub(_escaped, re.sub(r"\r\n?", "\n", text))
