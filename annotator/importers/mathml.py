"""MathML on one line."""

from annotator.importers.notation import fraction, root, row, script
from annotator.importers.xml import Element

_UNSEEN = {"annotation", "annotation-xml", "mphantom"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}
_ACCENTS = {
    sign: accent
    for signs, accent in (
        ("^ˆ", "\u0302"),
        ("~˜∼", "\u0303"),
        ("¯‾―_-−", "\u0304"),
        ("˙.", "\u0307"),
        ("¨", "\u0308"),
        ("→", "\u20d7"),
    )
    for sign in (*signs, accent)
}
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065), "")  # such as the "times" between 2 and x


def linear(element: Element) -> str:
    """The element's tags must have lost their namespace. Missing arguments count as empty."""
    tag = str(element.tag)
    parts = [linear(child) for child in element if child.tag not in _UNSEEN]
    first, second = (*parts, "", "")[:2]
    match tag:
        case "mfrac" if element.get("linethickness", "").rstrip("ptxem") in ("0", "0.0"):
            return f"{first}; {second}"  # a binomial, or two conditions
        case "mfrac":
            return fraction(first, second)
        case "msqrt":
            return root(row(parts))
        case "mroot":
            return root(first, second)
        case "mfenced":
            return _fenced(element, parts)
        case "mover":
            return first + (_ACCENTS.get(second) or script(second, "^"))
        case "mmultiscripts":
            return _with_scripts_around(element, parts)
        case "mtable":
            return "; ".join(filter(None, parts))
        case "mtr" | "mlabeledtr":
            return " ".join(parts)
        case "mspace":
            return " "
    if tag in _SCRIPTS:
        is_compound = len(element) and element[0].tag in ("mfrac", "msqrt", "mroot")
        base = f"({first})" if is_compound else first
        return base + "".join(map(script, parts[1:], _SCRIPTS[tag]))
    own = (element.text or "").translate(_INVISIBLE)
    tails = [(child.tail or "").strip() for child in element if child.tag not in _UNSEEN]
    return (own.strip() if parts else own) + row(map(str.__add__, parts, tails))


def _fenced(element: Element, parts: list[str]) -> str:
    """The last separator serves for all further places."""
    signs = "".join(element.get("separators", ",").split())
    inner = parts[:1]
    for place, part in enumerate(parts[1:]):
        sign = signs[min(place, len(signs) - 1)] if signs else ""
        inner += [f"{sign} " if sign in (",", ";") else sign, part]
    return element.get("open", "(") + row(inner) + element.get("close", ")")


def _with_scripts_around(element: Element, parts: list[str]) -> str:
    """A base, pairs of index and power, and after <mprescripts> the pairs that go before it."""
    tags = [child.tag for child in element if child.tag not in _UNSEEN]
    cut = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    before, after = (
        "".join(script(words, "_^"[place % 2]) for place, words in enumerate(side))
        for side in (parts[cut + 1 :], parts[1:cut])
    )
    return before + "".join(parts[:1]) + after
