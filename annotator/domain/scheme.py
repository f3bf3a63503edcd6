"""A scheme: the labels that a kind of unit can have, their groupings and their decision tree."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind
from annotator.domain.toml_file import Table, nearest, parse_toml

# The labelling page keeps the other letters for its own commands.
LABEL_KEYS = "1234567890abcdfioprstw"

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
    labels: tuple[Category, ...] = Field(min_length=1)
    groupings: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)
    menu: str | None = None  # the grouping whose groups head the dropdown
    tree: tuple[Question, ...] = ()  # starts at the first question
    published: tuple[Published, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

    @cached_property
    def by_id(self) -> dict[str, Category]:
        return {label.id: label for label in self.labels}

    @cached_property
    def _by_spelling(self) -> dict[str, Category]:
        return {
            spelling.casefold(): label
            for label in self.labels
            for spelling in (label.name, *label.aliases)
        }

    def find(self, spelling: str) -> Category | None:
        """The label with this name or alias, in any letter case."""
        return self._by_spelling.get(spelling.strip().casefold())

    def require(self, spelling: str) -> Category:
        """As `find`, but an unknown label is an error that offers the nearest."""
        if label := self.find(spelling):
            return label
        hint = nearest(spelling, list(self.names))
        raise UserError(f"“{self.name}” has no label “{spelling}”. {hint}")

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


def _refuse_repeats(what: str, values: Iterable[str]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"two labels have the {what} “{value}”")


def parse_scheme(name: str, text: str) -> Scheme:
    """Read the text of `schemes/NAME.toml`."""
    return parse_toml(text, Scheme, f"schemes/{name}.toml", name=name)
