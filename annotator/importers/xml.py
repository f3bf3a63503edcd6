"""Parsing users' XML so that no entity or DTD reaches outside the file."""

import re
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from annotator.domain.errors import UserError
from annotator.importers.normalise import clean

Element: TypeAlias = etree.Element

MAX_DEPTH = 256  # libxml2's own limit; readers may therefore walk a tree recursively

# Publishers' DTDs declare the ISO and MathML character entities, which HTML 5 adopted.
_CHARACTERS = {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
_PREDEFINED = {"amp", "lt", "gt", "quot", "apos"}
_NAMED_ENTITY = re.compile(rb"&([A-Za-z][A-Za-z0-9]{1,31});")


def parse_xml(data: bytes, *, keep_namespaces: bool = True) -> Element:
    """The root element, without comments or processing instructions.

    Entities that the file defines as plain text, and the standard named characters, become
    text. Any other entity stays as it was written, such as `&chapter;`.
    """
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(_NAMED_ENTITY.sub(_as_numbers, data.lstrip()), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(_explain(error)) from None
    _spell_out_entities(root)
    if not keep_namespaces:
        for element in root.iter("{*}*"):
            if "}" in (tag := str(element.tag)):
                element.tag = tag.partition("}")[2]
    return root


def text_of(element: Element | None) -> str:
    """All the text inside an element, on one line; empty for a missing element."""
    return "" if element is None else clean("".join(map(str, element.itertext())))


def _as_numbers(entity: re.Match[bytes]) -> bytes:
    """Done before parsing, because the parser refuses such names in a file with no DOCTYPE."""
    name = entity[1].decode("ascii")
    if name in _PREDEFINED or name not in _CHARACTERS:
        return entity[0]
    return b"".join(b"&#%d;" % ord(character) for character in _CHARACTERS[name])


def _spell_out_entities(root: Element) -> None:
    parents = dict.fromkeys(entity.getparent() for entity in root.iter(etree.Entity))
    if not parents:
        return
    subset = root.getroottree().docinfo.internalDTD
    declared = subset.iterentities() if subset else ()
    # Short and without markup, so that expanding them cannot blow a small file up.
    known = _CHARACTERS | {
        each.name: each.content
        for each in declared
        if each.content and len(each.content) <= 200 and not set(each.content) & set("&<")
    }
    for parent in filter(lambda each: each is not None, parents):
        assert parent is not None
        runs: list[tuple[Element | None, list[str]]] = [(None, [parent.text or ""])]
        for child in list(parent):
            if child.tag is etree.Entity:  # type: ignore[comparison-overlap]
                written = child.text or ""
                runs[-1][1].extend((known.get(written[1:-1], written), child.tail or ""))
                parent.remove(child)
            else:
                runs.append((child, [child.tail or ""]))
        for before, pieces in runs:
            if before is None:
                parent.text = "".join(pieces)
            else:
                before.tail = "".join(pieces)


def _explain(error: etree.XMLSyntaxError) -> str:
    message = str(error.msg)
    if "depth" in message.lower() and "entity" not in message.lower():
        return (
            f"its XML is nested more than {MAX_DEPTH} levels deep, which no paper needs. "
            "Export it again from its source."
        )
    if re.search("text node too long|huge text node", message, re.IGNORECASE):
        return "it has over 10 MB of text in one element. Divide that into paragraphs."
    if re.search("amplification|entity (reference loop|nesting)", message, re.IGNORECASE):
        return "its XML entities expand without bound. Remove them from the DOCTYPE."
    return f"it is not well-formed XML ({message}). Download or export it again."
