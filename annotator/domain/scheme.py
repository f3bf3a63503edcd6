"""A scheme: the labels that a kind of unit can have, their groupings and their decision tree."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.paper import UnitKind
from annotator.domain.toml_file import Table, parse_toml
from annotator.domain.wording import nearest

# The labelling page keeps the other letters for its own commands.
LABEL_KEYS = "1234567890abcdfioprstw"

# Between the labels of a unit that has several. Their names stand in the scheme's order, with a
# space after each separator. Their ids are sorted, so that reordering changes nothing stored.
SEPARATOR = ";"

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class Category(Table):
    """One of a scheme's labels. Stored labels point to `id`, so `name` can change."""

    id: Name
    name: Name
    title: str = ""
    tag: str = ""  # shown beside a labelled unit; the name when empty
    description: str = ""
    key: str = ""
    colour: str = "#888888"
    plain: bool = False  # the commonest label, drawn with almost no tint
    aliases: tuple[Name, ...] = ()
    examples: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()  # patterns of the cue-phrase grammar, or plain phrases
    role: str = ""  # the lexicons' rules that suggest this label before there is any training
    evidence: Literal["optional", "required"] = "optional"
    exclusive: bool = False  # where a unit may have several labels, this one stands alone

    @property
    def parts(self) -> tuple["Category", ...]:
        return (self,)

    def lacking_evidence(self, evidence: Evidence | None) -> list["Category"]:
        """Those of its labels that need evidence and have none. Passages name labels by name."""
        needy = (each for each in self.parts if each.evidence == "required")
        return [each for each in needy if not (evidence and evidence.for_label(each.name))]

    @model_validator(mode="before")
    @classmethod
    def _id_defaults_to_name(cls, values: Any) -> Any:
        return {"id": str(values.get("name"))} | values if isinstance(values, dict) else values

    @field_validator("colour")
    @classmethod
    def _colour_is_hexadecimal(cls, colour: str) -> str:
        if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
            raise ValueError(f"“{colour}” is not a colour of the form #56b4e9")
        return colour

    @field_validator("key", mode="before")
    @classmethod
    def _key_is_free(cls, key: Any) -> str:
        text = str(key).lower()
        if len(text) > 1 or text not in LABEL_KEYS:
            raise ValueError(f"“{key}” is not free for a label. Use one of {' '.join(LABEL_KEYS)}")
        return text


class LabelSet(Category):
    """Two labels or more on one unit, which are stored, compared and settled as one value."""

    members: tuple[Category, ...]

    @property
    def parts(self) -> tuple[Category, ...]:
        return self.members


class _ById(Mapping[str, Category]):
    """A scheme's labels by id. It also finds their sets, though it does not list them."""

    def __init__(self, scheme: "Scheme") -> None:
        self._scheme, self._single = scheme, {label.id: label for label in scheme.labels}
        self._known = dict(self._single)

    def __getitem__(self, key: str) -> Category:
        if key not in self._known and self._scheme.multiple and isinstance(key, str):
            self._known[key] = self._scheme.together(self._single[x] for x in key.split(SEPARATOR))
        return self._known[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._single)

    def __len__(self) -> int:
        return len(self._single)


class Question(Table):
    """A step of the decision tree. `yes` and `no` each name a label or another question."""

    id: Name
    question: str
    yes: Name
    no: Name


class Published(Table):
    """Agreement that people reached with this scheme, shown beside a project's own."""

    kappa: float = Field(ge=-1, le=1)
    source: str
    grouping: str | None = None


class Scheme(Table):
    name: Name
    unit: UnitKind
    title: str = ""
    description: str = ""
    multiple: bool = False  # a unit may have several labels
    labels: tuple[Category, ...] = Field(min_length=1)
    groupings: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)
    menu: str | None = None  # the grouping whose groups head the dropdown
    tree: tuple[Question, ...] = ()  # starts at the first question
    published: tuple[Published, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

    @cached_property
    def by_id(self) -> Mapping[str, Category]:
        return _ById(self)

    def together(self, labels: Iterable[Category]) -> Category:
        """One label or more as the value that a unit has."""
        ids = {part.id for label in labels for part in label.parts}
        members = tuple(label for label in self.labels if label.id in ids)
        if len(members) == 1:
            return members[0]
        return LabelSet.model_construct(
            id=SEPARATOR.join(sorted(ids)),
            name=spelt_together(each.name for each in members),
            colour=members[0].colour,
            evidence=max(each.evidence for each in members),  # "required", if any is
            members=members,
        )

    def split(self, name: str) -> tuple[str, ...]:
        """The names of the labels in a unit's value."""
        return tuple(name.split(f"{SEPARATOR} ")) if self.multiple else (name,)

    def ids_in(self, stored: str) -> list[str]:
        """The ids in a stored value, even if they have left the scheme."""
        return stored.split(SEPARATOR) if self.multiple else [stored]

    @cached_property
    def _by_spelling(self) -> dict[str, Category]:
        return {
            spelling.casefold(): label
            for label in self.labels
            for spelling in (label.name, *label.aliases)
        }

    def find(self, spelling: str) -> Category | None:
        """The label with this name or alias, in any letter case; or the set, as in `A; B`."""
        spellings = spelt_apart(spelling) if self.multiple else [spelling.strip()]
        found = [self._by_spelling.get(each.casefold()) for each in spellings]
        return self.together(filter(None, found)) if found and all(found) else None

    def require(self, spelling: str) -> Category:
        """As `find`, but what a unit cannot have is an error that says why."""
        if label := self.find(spelling):
            alone = [each.name for each in label.parts if each.exclusive]
            if alone and len(label.parts) > 1:
                raise UserError(
                    f"{alone[0]} stands alone, so a {self.unit} cannot have “{label.name}”."
                )
            return label
        spellings = spelt_apart(spelling)
        unknown = [each for each in spellings if not self.find(each)]
        if len(spellings) > 1 and not unknown:
            raise UserError(f"“{self.name}” takes one label a {self.unit}, not “{spelling}”.")
        spelling = unknown[0] if self.multiple and unknown else spelling
        hint = nearest(spelling, list(self.names))
        raise UserError(f"“{self.name}” has no label “{spelling}”. {hint}")

    def named(self, evidence: Evidence | None) -> Evidence | None:
        """Stored evidence, with its passages' labels by name instead of by id."""
        names = {label.id: label.name for label in self.labels}
        return evidence and evidence.relabelled(names.get)

    def with_ids(self, evidence: Evidence | None, label: Category | None) -> Evidence | None:
        """The reverse, to store with `label`. Passages for labels that it lacks are left out."""
        if not self.multiple or label is None:
            return evidence and evidence.relabelled(lambda _: None)
        kept = []
        for passage in evidence.passages if evidence else ():
            own = self.require(passage.label) if passage.label else None
            if own is None or own in label.parts:
                kept.append(replace(passage, label=own.id if own else None))
        return Evidence.of(kept)

    def grouping(self, name: str) -> dict[str, str]:
        """Each label's group."""
        if name not in self.groupings:
            hint = nearest(name, list(self.groupings))
            raise UserError(f"The scheme “{self.name}” has no grouping “{name}”. {hint}")
        return {label: group for group, labels in self.groupings[name].items() for label in labels}

    @model_validator(mode="after")
    def _labels_differ(self) -> Self:
        _refuse_repeats(
            "name or alias",
            (
                spelling
                for label in self.labels
                for spelling in {each.casefold() for each in (label.name, *label.aliases)}
            ),
        )
        _refuse_repeats("id", (label.id for label in self.labels))
        _refuse_repeats("key", (label.key for label in self.labels if label.key))
        return self

    @model_validator(mode="after")
    def _sets_can_be_read(self) -> Self:
        for label in self.labels if self.multiple else ():
            if SEPARATOR in "".join((label.id, label.name, *label.aliases)):
                raise ValueError(
                    f"“{label.name}” has a semicolon, which here stands between several labels"
                )
        return self

    @model_validator(mode="after")
    def _groupings_cover_the_labels(self) -> Self:
        for name, groups in self.groupings.items():
            members = Counter(label for labels in groups.values() for label in labels)
            for label in members:
                if label not in self.names:
                    hint = nearest(label, list(self.names))
                    raise ValueError(f"the grouping “{name}” names no label: “{label}”. {hint}")
            for label in self.names:
                if members[label] != 1:
                    raise ValueError(f"the grouping “{name}” must have “{label}” exactly once")
        used = [("menu", self.menu), *(("published", each.grouping) for each in self.published)]
        for key, grouping in used:
            if grouping is not None and grouping not in self.groupings:
                hint = nearest(grouping, list(self.groupings))
                raise ValueError(f"{key} names no grouping: “{grouping}”. {hint}")
        return self

    @model_validator(mode="after")
    def _tree_ends_on_labels(self) -> Self:
        ends = [*self.names, *(step.id for step in self.tree)]
        for name, count in Counter(ends).items():
            if count > 1:
                raise ValueError(
                    f"the question id “{name}” is taken by a label or another question"
                )
        for step in self.tree:
            for end in (step.yes, step.no):
                if end not in ends:
                    raise ValueError(
                        f"the question “{step.id}” leads to “{end}”. {nearest(end, ends)}"
                    )
        try:
            TopologicalSorter({step.id: (step.yes, step.no) for step in self.tree}).prepare()
        except CycleError as error:
            raise ValueError(
                f"the tree goes round in a circle: {', '.join(error.args[1])}"
            ) from None
        reached = {end for step in self.tree for end in (step.yes, step.no)}
        for step in self.tree[1:]:
            if step.id not in reached:
                raise ValueError(f"no answer leads to the question “{step.id}”")
        return self


def spelt_together(names: Iterable[str]) -> str:
    """Several labels as one value, such as `A; B`."""
    return f"{SEPARATOR} ".join(names)


def spelt_apart(cell: str) -> list[str]:
    """The labels in a cell such as `A; B`."""
    return [each.strip() for each in cell.split(SEPARATOR) if each.strip()]


def _refuse_repeats(what: str, values: Iterable[str]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"two labels have the {what} “{value}”")


def parse_scheme(name: str, text: str) -> Scheme:
    """Read the text of `schemes/NAME.toml`."""
    return parse_toml(text, Scheme, f"schemes/{name}.toml", name=name)
