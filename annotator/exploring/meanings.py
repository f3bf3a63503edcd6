"""What a scheme's labels mean to the map and the summary, read from two of its groupings."""

from collections.abc import Sequence
from typing import Literal, TypeVar, get_args

from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind
from annotator.domain.scheme import Scheme
from annotator.domain.wording import listed

Stance = Literal["contrastive", "continuative", "neutral"]
Part = Literal["aim", "contrast", "basis", "background"]

STANCES: tuple[Stance, ...] = get_args(Stance)
PARTS: tuple[Part, ...] = get_args(Part)

Group = TypeVar("Group", bound=str)

_NEEDS: dict[UnitKind, tuple[str, str, tuple[str, ...]]] = {
    "citation": ("The citation map and index need", "links", STANCES),
    "sentence": ("A summary needs", "summary", PARTS),
}


def stances(scheme: Scheme) -> dict[str, Stance]:
    """By label, the strongest first. Empty if the scheme does not say."""
    return _meanings(scheme, "citation", STANCES)


def parts(scheme: Scheme) -> dict[str, Part]:
    """By label, for those that a summary uses. Empty if the scheme does not say."""
    return _meanings(scheme, "sentence", PARTS)


def _meanings(scheme: Scheme, unit: UnitKind, wanted: Sequence[Group]) -> dict[str, Group]:
    groups = scheme.groupings.get(_NEEDS[unit][1], {}) if scheme.unit == unit else {}
    folded = {name.casefold(): labels for name, labels in groups.items()}
    return {label: group for group in wanted for label in folded.get(group, ())}


def usable(schemes: Sequence[Scheme], unit: UnitKind) -> list[Scheme]:
    """The schemes of this unit that say what their labels mean."""
    return [each for each in schemes if each.unit == unit and (stances(each) or parts(each))]


def choose(schemes: Sequence[Scheme], unit: UnitKind, name: str | None = None) -> Scheme:
    """The named scheme, or else the first that will do. The error says what to add to its file."""
    named = [each for each in schemes if each.unit == unit and name in (None, each.name)]
    for scheme in usable(named, unit):
        return scheme
    needs, grouping, groups = _NEEDS[unit]
    if not named:
        which = f"“{name}” is not one" if name else "this project has none"
        raise UserError(f"{needs} a scheme for {unit}s, and {which}.")
    raise UserError(
        f"{needs} to know what the labels of “{named[0].name}” mean. In "
        f"schemes/{named[0].name}.toml, add [groupings.{grouping}] with the groups "
        f"{listed(groups)}, and put any other labels in a group of another name."
    )
