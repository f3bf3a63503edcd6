"""The set phrases by which papers name their parts."""

import re

from annotator.importers.formats.pdf.characters import UNNAMED

_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,4})\.? ?\|? ?|[■▪] ?)?"

SECTION_NUMBER = re.compile(
    r"(?:(?P<arabic>(?:\d{1,2}|[A-H](?=\.\d))(?:\.\d{1,2})*)\.?|(?P<roman>[IVX]{1,4})\."
    r"|(?P<letter>[A-H]\.|\([a-h]\))) (?:\| )?(?=\S)"
)
REFERENCES_HEADING = re.compile(
    rf"(?i){_NUMBER}(?:(?:supplementa\w+|methods?|additional|cited|list of|notes and) )?"
    r"(?:r ?e ?f ?e ?r ?e ?n ?c ?e ?s?(?: and notes| cited| list)?|bibliograph(?:y|ie)"
    r"|(?:literature|works) cited|literatur(?:verzeichnis)?|références|refer[eê]ncias)[.:]?"
)
ABSTRACT = re.compile(r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t|summary)\b\s*[.:—–|-]?\s*")
KEYWORDS = re.compile(
    r"(?i)(?:additional )?(?:key ?words?|index terms|ccs concepts|acm reference format|pacs"
    r"|subject (?:areas?|terms|category)|jel |msc\b|\d{4} mathematics subject)"
)
OPENING_HEADING = re.compile(rf"(?i){_NUMBER}(?:introduction|background|main(?: text)?)[.:]?")
APPENDIX = re.compile(r"A(?:\.1)?[.:]? [A-Z]|(?i:appendi(?:x|ces))\b")
METHODS = re.compile(r"(?i)(?:materials? and |experimental )?methods?[.:]?")
USUAL_HEADING = re.compile(
    rf"(?i){_NUMBER}(?:abstract|summary|introduction|background|related work|results?"
    r"|(?:general |results and )?discussion|(?:materials? and |online |experimental )?methods?"
    r"|conclusions?|acknowledge?ments?|funding|appendix(?: \w)?|author contributions"
    r"|(?:competing|conflicts? of) interests?|data availability)[.:]?"
)
CAPTION = re.compile(
    r"(?:(?i:supplementa\w+|extended data|appendix) )?"
    r"(?P<kind>F ?I ?G ?U ?R ?E|T ?A ?B ?L ?E"
    r"|(?i:fig(?:ure)?|tab(?:le)?|scheme|algorithm|listing|box|plate|chart|video))\.? ?"
    r"(?:[A-Z]?\.?\d+(?:\.\d+)?|[IVX]+\b)(?:[—–] ?(?:figure|source|video)[a-z ]*\d*)?+"
    r"(?:(?P<stop> ?[.:|—–](?!\d)|$)| (?=[A-Z(]|cont(?:inued|\.)))"
)
# What publishers print about a paper, on its first page or after its end.
IMPRINT = re.compile(
    r"(?![a-z]+ )(?i:\W{0,2}(?:©|proceedings of the|preprint submitted to|copyright\b|dated:"
    r"|(?:manuscript )?(?:received|accepted|published|submitted)"
    r"(?: online)?:? (?:on )?(?:\d|\w+\.? \d)|doi:|10\.\d{4,5}/|https?://(?:dx\.)?doi|e-?mail\b"
    r"|(?:how to )?cite this|citation:|correspond(?:ence|ing author)|to whom correspondence"
    r"|permission to make digital|this (?:is an open.access|(?:article|work) is licensed)"
    r"|(?:academic |handling )?editor:|submit your (?:next )?manuscript|ready to submit))"
)
BULLET = re.compile(rf"[•▪◦●■‣∙·] ?|(?:[–*-]|{UNNAMED.pattern}) ")
LIST_ITEM = re.compile(rf"{BULLET.pattern}|\(?(?:\d{{1,2}}|[a-h]|[ivx]{{1,4}})[.)] ")
EQUATION_NUMBER = re.compile(r"[(\[ð][A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?[)\]Þ]$")
EXAMPLE_NUMBER = re.compile(r"\((\d{1,3})\)(?: |$)")
# Where citations and pointers to figures are bold, the end of a sentence may look like a heading.
CITING_END = re.compile(r"\d[A-Za-z]?\)+\.$")
YEAR = re.compile(r"\b(?:1[89]|20)\d\d(?=[a-z]?\b)")
