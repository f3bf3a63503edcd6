"""Telling from a heading what kind of section it opens."""

import re
from typing import Literal

from annotator.domain.paper import SectionKind

_NUMBER = re.compile(r"^(?:(?:\d+(?:\.\d+)*|[ivx]+)[.):|]?|[a-z][.)])\s+\|?\s*")
_USUAL = re.compile(
    r"introduction|background|related work|((materials?|patients) and )?methods?|methodology"
    r"|results( and discussion)?|experiments?|evaluation|(general )?discussion|conclusions?|summary"
)
_ABSTRACT = re.compile(
    r"(structured |graphical |extended )?abstract|author('?s'?)? summary|résumé|resumen|resumo"
    r"|zusammenfassung|(lay|plain[- ]language) (summary|abstract)"
)
_REFERENCES = re.compile(
    r"(list of |cited |selected |supplementary |supplemental |additional |methods |"
    r"bibliographical |language resource )?references?( list| cited| and notes| and links)?"
    r"|notes and references|(select(ed)? )?bibliography|(literature|works?|sources) cited"
    r"|cited (literature|works)|références( bibliographiques)?|bibliographie|bibliograf[íi]a"
    r"|literatur(verzeichnis)?|refer[eê]ncias( bibliográficas)?"
)
_BACK = re.compile(
    r"acknowledge?ments?( and .{3,40}| of funding)?"
    r"|(sources? of |role of the )?funding( sources?| information| statement| and .{3,30})?"
    r"|financial (support|disclosures?)|grant information|disclosures?( statement)?"
    r"|(declarations? of |disclosure of )?(potential )?"
    r"(competing (financial )?interests?|conflicts? of interests?|conflicting interests?)"
    r"( statement| disclosures?)?|declarations?( of interests?)?"
    r"|(credit )?author(ship|s?'?s?) (contributions?|information|details|notes?)( statement)?"
    r"|contributors|contributions of (the )?authors|about the authors?|biograph(y|ies)"
    r"|(authors?'?s? )?affiliations?"
    r"|(data|code|software|materials?)( and (code|materials?|software|data))? "
    r"(availability|accessibility|sharing)( statement)?"
    r"|availability of (supporting )?(data|code)( and materials?)?"
    r"|ethics (declarations?|approval and consent to participate)|consent for publication"
    r"|(electronic )?(supplementary|supplemental|supporting) (materials?|information|data|files?)"
    r"( available)?"
    r"|additional (files?|information( and declarations)?)|statements (and|&) declarations"
    r"|compliance with ethical standards|(informed consent|institutional review board) statement"
    r"|(list of )?abbreviations|(disclaimer/)?publisher'?s note|open access"
    r"|(foot|end)notes|orcid( ids?)?|peer review( information)?|pre-publication history"
    r"|appendi(x|ces)\b.{0,100}"
)


def _words(title: str) -> str:
    """Numbering, letter case, letter spacing and a final colon make no difference."""
    words = _NUMBER.sub("", " ".join(title[:200].casefold().replace("’", "'").split()))
    words = words.strip(" .:—–-*_#■")
    if re.fullmatch(r"(\w ){4,}\w|\w \w{4,}", words):  # "A B S T R A C T", "R EFERENCES"
        words = words.replace(" ", "")
    return words


def heading_kind(title: str) -> SectionKind | Literal["references"]:
    words = _words(title)
    if _REFERENCES.fullmatch(words):
        return "references"
    if _ABSTRACT.fullmatch(words):
        return "abstract"
    return "back" if _BACK.fullmatch(words) else "body"


def is_usual_heading(line: str) -> bool:
    """Whether its words alone show that a line is a heading."""
    return len(line) < 120 and (
        bool(_USUAL.fullmatch(_words(line))) or heading_kind(line) != "body"
    )


def section_kind(title: str) -> SectionKind:
    """For formats that keep their reference list apart, so that no section is one."""
    kind = heading_kind(title)
    return "back" if kind == "references" else kind


def heading_level(number: str) -> int:
    """2 for "3.1", and 1 for "3." or no number."""
    return number.strip(". ").count(".") + 1
