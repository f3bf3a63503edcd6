"""Editing the text of a scheme or a guideline, and leaving its comments and layout as they are."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any

import tomlkit

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.scheme import LABEL_KEYS, Category, Scheme

# Okabe and Ito's colours, which survive colour blindness, and then some that sit between them.
COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d9c520", "#0072b2", "#d55e00", "#7a68c9")


class Draft:
    """A scheme's text while it is being edited. `scheme` is what it was to begin with."""

    def __init__(self, scheme: Scheme, text: str, retired_ids: Iterable[str] = ()) -> None:
        self.scheme, self._retired = scheme, set(retired_ids)
        self._document: Any = tomlkit.parse(text)

    @property
    def text(self) -> str:
        return tomlkit.dumps(self._document)

    def label(self, label_id: str) -> Category:
        if label_id not in self.scheme.by_id:
            raise NotFoundError("This label is no longer in the scheme.")
        return self.scheme.by_id[label_id]

    def change(self, label_id: str, fields: Mapping[str, Any], groups: Mapping[str, str]) -> None:
        """A former name becomes an alias, so that files which use it still import."""
        old, table = self.label(label_id), self._table(label_id)
        name = fields.get("name", old.name).strip()
        if name != old.name:
            table["id"] = old.id
            aliases = [*fields.get("aliases", old.aliases), old.name]
            aliases = [each for each in aliases if each.casefold() != name.casefold()]
            fields = {**fields, "name": name, "aliases": list(dict.fromkeys(aliases))}
            self._redirect(old.name, name)
        self._regroup(old.name, name, groups)
        for key, value in fields.items():
            if (tuple(value) if isinstance(value, list) else value) != getattr(old, key):
                table[key] = value

    def add(self, fields: Mapping[str, Any], groups: Mapping[str, str]) -> None:
        """An id is never used twice, or the history would point to the wrong label."""
        name = fields["name"].strip()
        labels = self._document["labels"]
        taken = self._retired | self.scheme.by_id.keys() | {_id_of(each) for each in labels}
        ids = chain([name], (f"{name[:50]}-{number}" for number in count(2)))
        values = {"id": next(each for each in ids if each not in taken), **fields, "name": name}
        labels.append({key: value for key, value in values.items() if value or key == "name"})
        self._regroup(name, name, groups)

    def remove(self, label_id: str, heir_id: str | None = None) -> None:
        """An heir takes over its spellings, examples, cue phrases and branches of the tree."""
        old = self.label(label_id)
        heir = self.label(heir_id) if heir_id else None
        if heir is old:
            raise UserError("Choose another label to merge it into.")
        if len(self.scheme.labels) < 3:
            raise UserError("A scheme needs two labels or more. Add one first.")
        if heir:
            table = self._table(heir.id)
            table["aliases"] = [*heir.aliases, old.name, *old.aliases]
            for key in ("examples", "cues"):
                if getattr(old, key):
                    table[key] = [*getattr(heir, key), *getattr(old, key)]
        self._drop(old, heir.name if heir else None)

    def split(self, label_id: str, names: Sequence[str]) -> None:
        """A part that has the old name is the old label still. The tree leads to the first part."""
        old = self.label(label_id)
        if len({name.casefold() for name in names}) < 2:
            raise UserError("Name two parts or more, one on each line.")
        groups = {name: self.scheme.grouping(name)[old.name] for name in self.scheme.groupings}
        kept = old.name in names
        for name in names:
            if name != old.name:
                own = (
                    {"key": old.key, "colour": old.colour} if name == names[0] and not kept else {}
                )
                self.add({"name": name, "evidence": old.evidence} | self.unused() | own, groups)
        if not kept:
            self._drop(old, names[0])

    def unused(self) -> dict[str, str]:
        """A key and a colour for a new label."""
        labels = self._document["labels"]
        keys = {str(each.get("key", "")).lower() for each in labels}
        colours = [each.get("colour") for each in labels]
        return {
            "key": next((key for key in LABEL_KEYS if key not in keys), ""),
            "colour": min(COLOURS, key=colours.count),
        }

    def _table(self, label_id: str) -> Any:
        return next(each for each in self._document["labels"] if _id_of(each) == label_id)

    def _drop(self, old: Category, heir: str | None) -> None:
        labels = self._document["labels"]
        del labels[[_id_of(each) for each in labels].index(old.id)]
        self._regroup(old.name, None, {})
        self._redirect(old.name, heir)

    def _regroup(self, old: str, new: str | None, chosen: Mapping[str, str]) -> None:
        """In each grouping `new` takes the place of `old`, unless another group is `chosen`."""
        for name, groups in self._document.get("groupings", {}).items():
            home = next((group for group in groups if old in groups[group]), None)
            wanted = new and (chosen.get(name) or home or new)
            if home and wanted == home:
                groups[home][groups[home].index(old)] = new
                continue
            if home:
                groups[home].remove(old)
                if not groups[home]:
                    del groups[home]
            if wanted:
                groups[wanted] = [*groups.get(wanted, []), new]

    def _redirect(self, old: str, new: str | None) -> None:
        """Branches to `old` lead to `new`. A question left with only one answer goes too."""
        tree = self._document.get("tree", [])
        gone = {}
        for step in tree:
            if old in (step["yes"], step["no"]):
                ends = [new if end == old else end for end in (step["yes"], step["no"])]
                if None in ends or ends[0] == ends[1]:
                    gone[step["id"]] = ends[0] or ends[1]
                else:
                    step["yes"], step["no"] = ends
        for question, end in gone.items():
            ids = [step["id"] for step in tree]
            if question not in ids:
                continue
            while end in gone and end not in ids:
                end = gone[end]
            del tree[ids.index(question)]
            if question == ids[0] and end in ids[2:]:  # the tree starts at its first question
                tree.insert(0, tree.pop(ids.index(end) - 1))
            self._redirect(question, end)


def _id_of(table: Any) -> str:
    return str(table.get("id", table.get("name"))).strip()


def is_ordinary_word(name: str) -> bool:
    """Such as “Weak”, which a guideline may also use for other things, unlike “OWN” or “PUse”."""
    return not any(letter.isupper() for letter in name[1:])


def guideline_following(text: str, old: Scheme, new: Scheme) -> str:
    """The guideline with renamed labels renamed, and a heading for each new one."""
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
    return text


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
