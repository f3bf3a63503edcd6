"""Building an SVG drawing, in which any text stays text."""

from lxml import etree

from annotator.exploring.typesetting import writable

Element = etree.Element

_SVG = "http://www.w3.org/2000/svg"


def new_drawing(**attributes: object) -> Element:
    return etree.Element(f"{{{_SVG}}}svg", _named(attributes), nsmap={None: _SVG})


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """An attribute such as `font-size` is given as `font_size`, and `class` as `class_`."""
    element = etree.SubElement(parent, f"{{{_SVG}}}{tag}", _named(attributes))
    element.text = text and writable(text)
    return element


def _named(attributes: dict[str, object]) -> dict[str, str]:
    return {
        name.rstrip("_").replace("_", "-"): f"{each:.1f}" if isinstance(each, float) else str(each)
        for name, each in attributes.items()
        if each is not None
    }
