"""Word's equations on one line."""

from annotator.importers.formats.word.styles import attribute
from annotator.importers.literal import is_literal
from annotator.importers.notation import fraction, root, row, script
from annotator.importers.xml import Element

_UNREAD = {"del", "moveFrom"}
_SIGNS = {"sub": "_", "sup": "^", "den": "/", "rad": "√"}


def linear(element: Element | None) -> str:
    if element is None or element.tag == "t":
        return "" if element is None else element.text or ""
    if not is_literal() and (words := _set(element)) is not None:
        return words
    inner = row(linear(child) for child in element if child.tag not in _UNREAD)
    if element.tag == "nary":
        return _setting(element, "chr", "∫") + inner
    if element.tag == "d":
        return _bracketed(element, inner)
    return _SIGNS.get(str(element.tag), "") + inner if inner else ""


def _set(element: Element) -> str | None:
    """The structures that would be misread if their parts only followed one another."""

    def part(name: str) -> str:
        return row(map(linear, element.iterfind(f"{name}/*")))

    match element.tag:
        case "sub" | "sup":
            return script(row(map(linear, element)), _SIGNS[str(element.tag)])
        case "f" if _setting(element, "type", "bar") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return fraction(part("num"), part("den"))
        case "rad":
            return root(part("e"), part("deg"))
        case "d":
            sign = _setting(element, "sepChr", "|").replace(",", ", ")
            return _bracketed(element, sign.join(map(linear, element.iterfind("e"))))
        case "acc":
            return part("e") + _setting(element, "chr", "\u0302")
        case "limLow" | "limUpp":
            return part("e") + script(part("lim"), "_" if element.tag == "limLow" else "^")
        case "m" | "eqArr":
            return "; ".join(linear(each) for each in element if each.tag in ("mr", "e"))
        case "mr":
            return " ".join(map(linear, element.iterfind("e")))
        case "del" | "moveFrom":
            return ""
    return None


def _bracketed(element: Element, inner: str) -> str:
    return _setting(element, "begChr", "(") + inner + _setting(element, "endChr", ")")


def _setting(element: Element, name: str, default: str) -> str:
    value = attribute(element.find(f"{element.tag!s}Pr/{name}"))
    return default if value is None else value
