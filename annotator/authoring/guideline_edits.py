"""A guideline's outline, and keeping its text in step with its scheme and with final labels."""

import re

from annotator.domain.scheme import Category, Scheme

UNDESCRIBED = "Say when it applies. Give an example, and a near miss with the label that it gets."
_PRINCIPLES = "Say here what annotators may take into account."
_AIDS = "For each pair of labels that people confuse, give the question that decides."


def is_ordinary_word(name: str) -> bool:
    """Such as “Weak”, which a guideline may also use for other things, unlike “OWN” or “PUse”."""
    return not any(letter.isupper() for letter in name[1:])


def guideline_outline(scheme: Scheme) -> str:
    """With what the scheme says of each label already."""
    how_many = "one label or more" if scheme.multiple else "exactly one label"
    parts = [
        f"# Guideline: {scheme.name}",
        "## Principles",
        f"Every {scheme.unit} gets {how_many}. {_PRINCIPLES}",
        "## The labels",
    ]
    for label in scheme.labels:
        parts += [f"### {label.name}", _literal(label.description) or UNDESCRIBED]
        parts += [f"> {_literal(example)}" for example in label.examples]
    return "\n\n".join([*parts, "## Decision aids", _AIDS]) + "\n"


def is_unfinished(guideline: str) -> bool:
    """Whether it still holds any of the outline's instructions to its writer."""
    return any(each in guideline for each in (UNDESCRIBED, _PRINCIPLES, _AIDS))


def guideline_following(text: str, old: Scheme, new: Scheme) -> str:
    """The guideline with renamed labels renamed, new ones added, and descriptions followed."""
    renamed = {
        label.name: new.by_id[label.id].name
        for label in old.labels
        if label.id in new.by_id and new.by_id[label.id].name != label.name
    }
    if renamed:
        names = "|".join(map(re.escape, sorted(renamed, key=len, reverse=True)))

        def rename(found: re.Match[str]) -> str:
            heading = text.startswith("###", text.rfind("\n", 0, found.start()) + 1)
            return renamed[found[0]] if heading or not is_ordinary_word(found[0]) else found[0]

        text = re.sub(rf"(?<![\w-])(?:{names})(?![\w-])", rename, text)
    for label in new.labels:
        if label.id not in old.by_id:
            text = _with_heading(text, new, label)
        elif label.description != (before := old.by_id[label.id].description):
            text = _with_description(text, label, before)
    return text


def _with_description(text: str, label: Category, before: str) -> str:
    """It opens the label's section, unless the lead has written something else there."""
    if not (label.description and (section := _section(text, label.name))):
        return text
    start, end = section
    heading, _, body = text[start:end].partition("\n")
    first, _, rest = body.strip().partition("\n\n")
    if first not in ("", UNDESCRIBED, before, _literal(before)):
        return text
    parts = (heading, _literal(label.description), rest, text[end:].rstrip())
    return text[:start] + "\n\n".join(filter(None, parts)) + "\n"


def with_example(text: str, scheme: Scheme, label: Category, example: str, reason: str) -> str:
    """The guideline with a quoted example at the end of the label's section."""
    text = _with_heading(text, scheme, label)
    start, end = _section(text, label.name) or (len(text), len(text))
    title = "**Decided in this study**"
    parts = [text[:end].rstrip(), *([] if title in text[start:end] else [title])]
    parts += [f"> {_literal(example)}", _literal(reason), text[end:].rstrip()]
    return "\n\n".join(filter(None, parts)) + "\n"


def _with_heading(text: str, scheme: Scheme, label: Category) -> str:
    if _section(text, label.name):
        return text
    ends = [found[1] for name in scheme.names if (found := _section(text, name))]
    end = max(ends, default=len(text))
    parts = (text[:end].rstrip(), f"### {label.name}", label.description, text[end:].rstrip())
    return "\n\n".join(filter(None, parts)) + "\n"


def _section(text: str, name: str) -> tuple[int, int] | None:
    heading = re.search(rf"^### +{re.escape(name)}[ \t]*$", text, re.MULTILINE)
    if heading is None:
        return None
    following = re.compile(r"^#{1,3} ", re.MULTILINE).search(text, heading.end())
    return heading.start(), following.start() if following else len(text)


def _literal(words: str) -> str:
    """One line that Markdown shows as it was written."""
    escaped = re.sub(r"[\\`*_\[\]<>#|~&]|^[-+=]", r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
