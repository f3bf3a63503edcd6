"""What a Word document's styles and automatic numbering say about its paragraphs."""

from collections import Counter
from collections.abc import Iterator

from annotator.importers.xml import Element


def attribute(element: Element | None, name: str = "val") -> str | None:
    """Whatever its namespace: Word's strict files use another one. None for no element."""
    if element is None:
        return None
    return next((str(v) for k, v in element.items() if str(k).rpartition("}")[2] == name), "")


class Styles:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        found = () if styles is None else styles.iterfind("style")
        self._styles = {attribute(each, "styleId"): each for each in found}
        self._default = None if styles is None else styles.find("docDefaults/rPrDefault")
        self._settings: dict[tuple[str | None, str], str | None] = {}
        self._counts: Counter[str] = Counter()
        self._decimal: set[str | None] = set()
        if numbering is not None:
            decimal = {
                attribute(each, "abstractNumId")
                for each in numbering.iterfind("abstractNum")
                if attribute(each.find("lvl/numFmt")) == "decimal"
            }
            lists = numbering.iterfind("num")
            self._decimal = {
                attribute(x, "numId")
                for x in lists
                if attribute(x.find("abstractNumId")) in decimal
            }

    def names(self, paragraph: Element) -> list[str]:
        """Its style's name and those it is based on. Built-in names are English in every locale."""
        style = attribute(paragraph.find("pPr/pStyle"))
        names = [attribute(each.find("name")) or "" for each in self._ancestry(style)]
        return [name.lower() for name in names or [style or ""]]

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        own = attribute(paragraph.find(path))
        return own if own is not None else self._setting(paragraph.find("pPr/pStyle"), path)

    def of_run(self, run: Element, paragraph: Element, name: str) -> str | None:
        path = f"rPr/{name}"
        value = attribute(run.find(path))
        for holder, style in ((run, "rPr/rStyle"), (paragraph, "pPr/pStyle")):
            value = self._setting(holder.find(style), path) if value is None else value
        if value is None and self._default is not None:
            return attribute(self._default.find(path))
        return value

    def number(self, paragraph: Element) -> int | None:
        """The next number of the list that the paragraph is in. Ask once for each, in order."""
        name = self.of_paragraph(paragraph, "pPr/numPr/numId")
        if not name or name not in self._decimal:
            return None
        self._counts[name] += 1
        return self._counts[name]

    def _setting(self, style: Element | None, path: str) -> str | None:
        key = (attribute(style), path)
        if key not in self._settings:
            values = (attribute(each.find(path)) for each in self._ancestry(key[0]))
            self._settings[key] = next((each for each in values if each is not None), None)
        return self._settings[key]

    def _ancestry(self, style: str | None) -> Iterator[Element]:
        for _ in range(10):  # styles can be based on one another in a ring
            if style is None or style not in self._styles:
                return
            yield self._styles[style]
            style = attribute(self._styles[style].find("basedOn"))
