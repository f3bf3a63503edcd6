"""A Markdown parser that also knows pandoc's citations, superscripts and attributes."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from annotator.importers.normalise import clean
from annotator.importers.notation import lowered
from annotator.importers.passages import Cite, Cluster, Form

# Punctuation belongs to a key only inside it.
_KEY = r"@(?:\{([^{}\s]{1,300})\}|(\w(?:\w|[:.#$%&+?<>~/=-]{1,3}(?=\w)|/)*))"
_NARRATIVE = re.compile(rf"(?<![\w/]){_KEY}(?: \[([^][@^]{{1,80}})\](?![(\[]))?")
_BRACKETED = re.compile(r"\[([^][]{2,3000})\](?![({])")
_ITEM = re.compile(rf"(?<![\w/])(-?){_KEY}")
_RAW_CITE = re.compile(r"\\(cite[pt]?|autocite|parencite|textcite)\{([^{}]{1,1000})\}")
_RAW_REFERENCE = re.compile(r"\\(?:@ref\(([^()]{1,100})\)|(?:auto|eq|c|C)?ref\{([^{}]{1,100})\})")
_SCRIPT = re.compile(r"([~^])(?!\[)([^\s~^]{1,60})\1")
_ATTRIBUTES = re.compile(
    r"\{(?:[#.][A-Za-z]|-\}|[\w-]{1,30}=|\s+(?:[#.]|width|height))[^{}]{0,300}\}?"
    r"|\\label\{[^{}]{1,100}\}|\\(?:newpage|clearpage|pagebreak|noindent)\b"
)
_SPAN = re.compile(r"\[([^][]{1,1000})\]\{[^{}]{0,300}\}")


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, move_to_end=False).use(amsmath_plugin)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    markdown.inline.ruler.before("escape", "pandoc", _pandoc)
    return markdown


def _pandoc(state: StateInline, silent: bool) -> bool:
    # Silent calls measure a link's text, and would take our brackets for a link inside it.
    if silent or state.src[state.pos] not in "[@\\^~{":
        return False

    def at(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(state.src, state.pos, state.posMax)

    if (match := at(_BRACKETED)) and (cites := _cites(match[1])):
        state.push("cite", "", 0).meta["cluster"] = Cluster(cites)
    elif not state.linkLevel and (match := at(_NARRATIVE)):
        token = state.push("cite", "", 0)
        cite = Cite(match[1] or match[2], after=clean(match[3] or ""))
        token.meta["cluster"], token.content = Cluster((cite,), "narrative"), match.group()
    elif match := at(_RAW_CITE):
        form: Form = "narrative" if match[1] in ("citet", "textcite") else "bracketed"
        cites = tuple(Cite(key.strip()) for key in match[2].split(","))
        state.push("cite", "", 0).meta["cluster"] = Cluster(cites, form)
    elif match := at(_RAW_REFERENCE):
        state.push("cross_reference", "", 0).content = match[1] or match[2]
    elif match := at(_SCRIPT):
        kind, words = ("raised", match[2]) if match[1] == "^" else ("text", lowered(match[2]))
        state.push(kind, "", 0).content = words
    elif match := at(_SPAN):
        state.push("text", "", 0).content = match[1]
    elif not (match := at(_ATTRIBUTES)):
        return False
    state.pos = match.end()
    return True


def _cites(inside: str) -> tuple[Cite, ...]:
    """The items of "see @lee99, p. 3; -@kim00". Authors part them with commas or spaces too."""
    cites = []
    for part in inside.split(";"):
        items = list(_ITEM.finditer(part))
        if not items:
            return ()
        ends = [each.start() for each in items[1:]] + [len(part)]
        for item, end in zip(items, ends, strict=True):
            before = part[: item.start()] if item is items[0] else ""
            after = _note(part[item.end() : end]).strip(", ")
            key = item[2] or item[3]
            cites.append(Cite(key, _note(before), "" if after == "and" else after, bool(item[1])))
    return tuple(cites)


def _note(text: str) -> str:
    return clean(re.sub(r"[*_\\{}]", "", text).replace("--", "–"))
