"""Reading the shipped lexicon files, and a project's own, into one grammar."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.resources import files
from urllib.parse import quote

from pydantic import Field, FiniteFloat

from annotator.domain.errors import UserError
from annotator.domain.language import ENGLISH
from annotator.domain.paper import UnitKind
from annotator.domain.roles import ROLES
from annotator.domain.scheme import Scheme
from annotator.domain.toml_file import Table, parse_toml
from annotator.domain.wording import nearest
from annotator.learning.grammar import Grammar, PatternError
from annotator.learning.signals import GROUPS

Patterns = dict[str, tuple[str, ...]]
Role = Mapping[str, float]  # the weight of each condition: signals joined by spaces

FURTHER = "further"  # the folder of the lexicons that only some schemes read


class LexiconFile(Table):
    words: Patterns = Field(default_factory=dict)
    agents: Patterns = Field(default_factory=dict)
    actions: Patterns = Field(default_factory=dict)
    phrases: Patterns = Field(default_factory=dict)
    headings: Patterns = Field(default_factory=dict)
    roles: dict[UnitKind, dict[str, dict[str, FiniteFloat]]] = Field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The grammar's rules are named `@SET`, `agent=US`, `action=USE`, `phrase=GAP` and so on."""

    grammar: Grammar  # one object for all schemes that read the same files
    cues: Grammar  # the phrases of the scheme's own labels
    headings: tuple[str, ...]  # the kinds of section, in order of precedence
    roles: Mapping[str, Role]  # for the scheme's kind of unit
    own: tuple[tuple[str, str], ...]  # the project's files, by name
    further: tuple[str, ...]
    is_english: bool = True


def load_lexicon(scheme: Scheme, own: Mapping[str, str]) -> Lexicon:
    """The shipped lexicons with a project's files and its scheme's cues. Equal input, same object.

    Raises UserError for a fault in any of them, so it also serves as their check.
    """
    cues = tuple((label.id, label.cues) for label in scheme.labels if label.cues)
    further = _further_for(scheme)
    lexicon = _compile(scheme.name, scheme.unit, cues, further, tuple(sorted(own.items())))
    for label in scheme.labels:
        if label.role and label.role not in lexicon.roles:
            known = list({**ROLES[scheme.unit], **lexicon.roles})
            raise UserError(
                f"schemes/{scheme.name}.toml: no lexicon has the role “{label.role}” for a "
                f"{scheme.unit}. {nearest(label.role, known)}"
            )
    return lexicon


def for_language(lexicon: Lexicon, language: str) -> Lexicon:
    """The shipped phrases are English, so in other languages only the project's own are found."""
    return lexicon if language == ENGLISH else _without_english(lexicon)


@lru_cache(maxsize=8)
def _without_english(lexicon: Lexicon) -> Lexicon:
    grammar = _read(lexicon.further, lexicon.own, shipped_phrases=False)[2]
    return replace(lexicon, grammar=grammar, is_english=False)


def cue_role(label_id: str) -> str:
    """The name of the phrase and of the role that a label's own cues make."""
    return f"cue:{quote(label_id)}"


@lru_cache(maxsize=2)
def shipped_files(subfolder: str = "") -> dict[str, LexiconFile]:
    folder = files("annotator.learning") / "lexicons" / subfolder
    return {
        path.name: parse_toml(path.read_text("utf-8"), LexiconFile, path.name)
        for path in sorted(folder.iterdir(), key=lambda path: path.name)
        if path.name.endswith(".toml")
    }


def _further_for(scheme: Scheme) -> tuple[str, ...]:
    """The further lexicons that have a role of the scheme's which the common ones lack.

    Every phrase and role is also a feature, so other schemes' models are spared them. Where a
    sentence gets one label and most labels have no role, the first labels show which are wanted.
    """
    roles = [label.role for label in scheme.labels]
    has_moves = scheme.unit == "sentence" and not scheme.multiple
    is_unknown = has_moves and 2 * sum(map(bool, roles)) < len(roles)
    wanted = set(ROLES[scheme.unit] if is_unknown else roles)
    wanted.difference_update(*(e.roles.get(scheme.unit, ()) for e in shipped_files().values()))
    further = shipped_files(FURTHER).items()
    return tuple(name for name, each in further if wanted & set(each.roles.get(scheme.unit, ())))


@lru_cache(maxsize=8)
def _compile(
    scheme: str,
    unit: UnitKind,
    cues: tuple[tuple[str, tuple[str, ...]], ...],
    further: tuple[str, ...],
    own: tuple[tuple[str, str], ...],
) -> Lexicon:
    sources, sets, grammar = _read(further, own)
    named = {
        "phrase": [name for _, source in sources for name in source.phrases],
        "agent": ["none", *(name for _, source in sources for name in source.agents)],
        "heading": ["none", "other", *(name for _, source in sources for name in source.headings)],
    }
    cue_grammar = Grammar()
    roles: dict[str, dict[str, float]] = defaultdict(dict)
    for file, source in sources:
        for name, weights in source.roles.get(unit, {}).items():
            _check_conditions(weights, named, file)
            roles[name] |= weights
    for label, patterns in cues:
        name = cue_role(label)
        _add(cue_grammar, f"phrase={name}", patterns, sets, f"schemes/{scheme}.toml")
        roles[name] = (
            {f"phrase={name}": 1}
            if unit == "sentence"
            else {f"phrase={name}": 0.7, f"near={name}": 0.3}
        )
    headings = dict.fromkeys(name for _, source in sources for name in source.headings)
    return Lexicon(grammar, cue_grammar, tuple(headings), dict(roles), own, further)


@lru_cache(maxsize=8)
def _read(
    further: tuple[str, ...], own: tuple[tuple[str, str], ...], shipped_phrases: bool = True
) -> tuple[list[tuple[str, LexiconFile]], set[str], Grammar]:
    """The files by name, the names of their word sets, and their grammar."""
    sources = [*shipped_files().items()]
    sources += [(name, shipped_files(FURTHER)[name]) for name in further]
    if not shipped_phrases:  # the sets stay, since a project's patterns may name them
        sources = [(name, LexiconFile(words=each.words | each.actions)) for name, each in sources]
    sources += [(name, parse_toml(text, LexiconFile, name)) for name, text in own]
    sets = {name for _, source in sources for name in (*source.words, *source.actions)}
    grammar = Grammar()
    for file, source in sources:
        tables = {
            "@": source.words,
            "agent=": source.agents,
            "action=": source.actions,
            "phrase=": source.phrases,
            "heading=": source.headings,
        }
        for prefix, table in tables.items():
            for name, patterns in table.items():
                _add(grammar, prefix + name, patterns, sets, file)
        for name, patterns in source.actions.items():
            _add(grammar, f"@{name}", patterns, sets, file)
    return sources, sets, grammar


def _check_conditions(conditions: Iterable[str], named: Mapping[str, list[str]], file: str) -> None:
    """A misspelt signal would never hold, and nobody would be told."""
    kinds = [kind for group in GROUPS.values() for kind in group]
    for signal in (each.lstrip("!") for condition in conditions for each in condition.split()):
        kind, _, value = signal.partition("=")
        if signal != "always" and kind not in kinds:
            raise UserError(f"{file}: there is no signal “{signal}”. {nearest(kind, kinds)}")
        if kind in named and value not in named[kind]:
            raise UserError(f"{file}: there is no {kind} “{value}”. {nearest(value, named[kind])}")


def _add(
    grammar: Grammar, rule: str, patterns: Iterable[str], sets: Collection[str], file: str
) -> None:
    for pattern in patterns:
        for name in re.findall(r"@(\w+)", pattern):
            if name not in sets:
                raise UserError(
                    f"{file}: the pattern “{pattern}” names no word set: “{name}”. "
                    f"{nearest(name, sorted(sets))}"
                )
        try:
            grammar.add(rule, pattern)
        except PatternError as error:
            raise UserError(f"{file}: the pattern “{pattern}” {error}.") from None
