"""Editing the text of a scheme, and leaving its comments and layout as they are."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any, Self

import tomlkit

from annotator.authoring.label_colours import more_colours
from annotator.authoring.pasted_labels import PastedLabel
from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paper import UnitKind
from annotator.domain.roles import guess_role
from annotator.domain.scheme import LABEL_KEYS, Category, Scheme

_PREAMBLE = """\
# Change a label's name freely, but never its id: stored labels point to the id.
# evidence is "optional" or "required". cues are phrases that suggest the label.

"""
_OUTLINE = {"description": "", "evidence": "optional", "aliases": [], "examples": [], "cues": []}
_MENU = "groups"  # the grouping that pasted groups make, in a scheme that has no menu


class Draft:
    """A scheme's text while it is being edited. `scheme` is what it was to begin with."""

    def __init__(self, scheme: Scheme, text: str, retired_ids: Iterable[str] = ()) -> None:
        self.scheme, self._retired = scheme, set(retired_ids)
        self._document: Any = tomlkit.parse(text)
        self._outline: Mapping[str, Any] = {}  # keys that a new label has even when empty

    @classmethod
    def blank(cls, name: str, unit: UnitKind) -> Self:
        """Of a scheme that has no labels yet."""
        draft = cls(Scheme.model_construct(name=name, unit=unit, labels=()), _PREAMBLE)
        draft._document.update(title=name, unit=unit, description="", labels=tomlkit.aot())
        draft._outline = _OUTLINE
        return draft

    @property
    def text(self) -> str:
        return tomlkit.dumps(self._document)

    def label(self, label_id: str) -> Category:
        if label_id not in list(self.scheme.by_id):  # which would also find a set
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
            self._make_room(name)
            self._redirect(old.name, name)
        self._regroup(old.name, name, groups)
        for key, value in fields.items():
            if (tuple(value) if isinstance(value, list) else value) != getattr(old, key):
                table[key] = value

    def add(self, fields: Mapping[str, Any], groups: Mapping[str, str]) -> None:
        """With a key, a colour and a role of its own, unless `fields` has them."""
        [colour] = self._colours([groups.get(self._menu, "")])
        self._add({"colour": colour, **fields}, groups)

    def _add(self, fields: Mapping[str, Any], groups: Mapping[str, str]) -> None:
        """An id is never used twice, or the history would point to the wrong label."""
        name = fields["name"].strip()
        labels = self._document["labels"]
        taken = self._retired | self.scheme.by_id.keys() | {*self._ids()}
        ids = chain([name], (f"{name[:50]}-{number}" for number in count(2)))
        values = {"id": next(each for each in ids if each not in taken), "name": name}
        role = guess_role(name, self.scheme.unit, fields.get("title", ""))
        values |= {"key": self.free_key(), "role": role, **fields, "name": name}
        values = {key: value for key, value in values.items() if value or key == "name"}
        labels.append(values | {key: x for key, x in self._outline.items() if key not in values})
        self._make_room(name)
        self._regroup(name, name, groups)

    def paste(self, pasted: Sequence[PastedLabel]) -> None:
        """A label that is there already takes what its row says, and keeps the rest."""
        if any(each.group for each in pasted) and not self._menu:
            names = chain([_MENU], (f"{_MENU}-{number}" for number in count(2)))
            name = next(each for each in names if each not in self.scheme.groupings)
            own = {x.name: [x.name] for x in self.scheme.labels}
            self._document["menu"] = name
            self._groupings()[name] = own
        known = {x.name.casefold(): x for x in self.scheme.labels}
        for each in pasted:
            if old := known.get(each.name.casefold()):
                examples = list(dict.fromkeys((*old.examples, *each.examples)))
                fields = {"title": each.title or old.title, "examples": examples}
                fields["description"] = each.description or old.description
                self.change(old.id, fields, {self._menu: each.group})
        new = [each for each in pasted if each.name.casefold() not in known]
        for each, colour in zip(new, self._colours([x.group for x in new]), strict=True):
            fields = {"name": each.name, "title": each.title, "description": each.description}
            fields |= {"colour": colour, "examples": list(each.examples)}
            self._add(fields, {self._menu: each.group})

    def set(self, **settings: Any) -> None:
        """Keys of the scheme itself. An empty one leaves the file."""
        for key, value in settings.items():
            if not value:
                self._document.pop(key, None)
            elif self._document.get(key) != value:
                self._document[key] = value

    def reorder(self, ids: Sequence[str]) -> None:
        """Labels that are not named come last. The menu follows."""
        before = self._ids()
        order = list(dict.fromkeys([*(each for each in ids if each in before), *before]))
        if order == before:
            return
        labels = self._document["labels"]
        tables = [self._table(each) for each in order]
        labels.clear()
        labels.extend(tables)
        if self._menu and self._menu != "links":  # whose order says which label is the strongest
            groups = self._menu_groups()
            self._groupings()[self._menu] = _gathered(
                {x["name"]: groups[x["name"]] for x in tables}
            )

    def recolour(self) -> None:
        groups, labels = self._menu_groups(), self._document["labels"]
        colours = more_colours([], [groups.get(each["name"], "") for each in labels])
        for table, colour in zip(labels, colours, strict=True):
            table["colour"] = colour

    def group(self, old: str | None, name: str, chosen: Mapping[str, str]) -> None:
        """Make, rename or change a grouping, or with no `name` remove it.

        `chosen` has each label's group by name. A label with none is a group of its own.
        """
        groupings, groups = self._groupings(), {x: group or x for x, group in chosen.items()}
        before = self.scheme.grouping(old) if old else {}
        if name != old and name in groupings:
            raise UserError(f"Two groupings are called “{name}”. Give each a name of its own.")
        if name and (name != old or groups != before):
            groupings[name] = _gathered({x: groups[x] for x in (*before, *groups)})
        if old and name != old:
            del groupings[old]
            figures = [x.unwrap() for x in self._document.get("published", [])]
            self.set(
                published=[
                    each | {"grouping": name} if each.get("grouping") == old else each
                    for each in figures
                    if name or each.get("grouping") != old
                ]
            )
        if not groupings:
            del self._document["groupings"]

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
                first = name == names[0] and not kept
                own = {"key": old.key, "colour": old.colour} if first else {}
                role = guess_role(name, self.scheme.unit) or old.role
                rules = {"evidence": old.evidence, "exclusive": old.exclusive, "role": role}
                self.add({"name": name} | rules | own, groups)
        ids, count = self._ids(), len(self.scheme.labels)
        self.reorder([*ids[: ids.index(old.id) + 1], *ids[count:]])
        if not kept:
            self._drop(old, names[0])

    def free_key(self) -> str:
        keys = {str(each.get("key", "")).lower() for each in self._document["labels"]}
        return next((key for key in LABEL_KEYS if key not in keys), "")

    def _colours(self, groups: Sequence[str]) -> list[str]:
        known = self._menu_groups()
        taken = [
            (str(each.get("colour", "#888888")), known.get(each["name"], ""))
            for each in self._document["labels"]
        ]
        return more_colours(taken, groups)

    @property
    def _menu(self) -> str:
        return str(self._document.get("menu", ""))

    def _menu_groups(self) -> dict[str, str]:
        groups = self._document.get("groupings", {}).get(self._menu, {})
        return {str(label): group for group, labels in groups.items() for label in labels}

    def _groupings(self) -> Any:
        if "groupings" not in self._document:
            self._document["groupings"] = tomlkit.table(is_super_table=True)
        return self._document["groupings"]

    def _ids(self) -> list[str]:
        return [_id_of(each) for each in self._document["labels"]]

    def _table(self, label_id: str) -> Any:
        return next(each for each in self._document["labels"] if _id_of(each) == label_id)

    def _drop(self, old: Category, heir: str | None) -> None:
        del self._document["labels"][self._ids().index(old.id)]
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

    def _make_room(self, name: str) -> None:
        """A question whose id a label now has for its name takes another."""
        tree = self._document.get("tree", [])
        taken = {*self.scheme.names, *(step["id"] for step in tree)}
        for step in (each for each in tree if each["id"] == name):
            step["id"] = next(x for n in count(1) if (x := f"question-{n}") not in taken)
            self._redirect(name, step["id"])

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


def _gathered(groups: Mapping[str, str]) -> dict[str, list[str]]:
    """Each group's labels, from each label's group."""
    return {group: [str(x) for x in groups if groups[x] == group] for group in groups.values()}


def _id_of(table: Any) -> str:
    return str(table.get("id", table.get("name"))).strip()
