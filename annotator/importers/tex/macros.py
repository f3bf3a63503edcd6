"""Expanding an author's own macros, environments and switches."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass

from annotator.importers.tex.tokens import Stream, Tokens, source_of

# A definition that uses these is TeX programming, which makes layout and never prose.
_PROGRAMMING = re.compile(r"\\(\w*@\w+|csname|expandafter|futurelet|loop|catcode)")
_NOT_CONDITIONS = {"\\iff", "\\ifthenelse", "\\iftoggle", "\\ifdefempty", "\\ifbool", "\\ifdef"}


@dataclass(frozen=True, slots=True)
class _Macro:
    body: Tokens
    arguments: int = 0
    default: Tokens | None = None  # of the first argument, when that is optional
    ends: tuple[str, ...] = ()  # the token that ends each argument of a \def, if one does


class Macros:
    """`reserved` commands keep the meaning that we give them, however the author restyles them."""

    def __init__(self, stream: Stream, reserved: Container[str]) -> None:
        self._stream = stream
        self._reserved = reserved
        self.defined: dict[str, _Macro] = {}
        self._switches = {"true": True, "false": False, "mmode": False}
        self._commands: dict[str, Callable[[], object]] = {
            "\\providecommand": lambda: self._new_command(replace=False),
            "\\DeclareMathOperator": self._new_command,
            "\\let": self._let,
            "\\newif": lambda: self._switches.update({source_of(stream.argument())[3:]: False}),
            "\\else": lambda: self._pass_branch("\\fi"),
            "\\ifthenelse": self._if_then_else,
            "\\ifdefempty": self._if_empty,
            "\\newtoggle": lambda: self._set_toggle(False),
            "\\togglefalse": lambda: self._set_toggle(False),
            "\\toggletrue": lambda: self._set_toggle(True),
            "\\iftoggle": lambda: self._choose(self._switches.get(source_of(stream.argument()))),
        }
        for names, action in (
            ("newcommand renewcommand DeclareRobustCommand newrobustcmd", self._new_command),
            ("NewDocumentCommand RenewDocumentCommand", self._document_command),
            ("newenvironment renewenvironment", self._new_environment),
            ("def gdef edef xdef", self._def),
        ):
            self._commands |= {f"\\{name}": action for name in names.split()}

    def expand(self, command: str) -> bool:
        """Deal with the command just read, if it defines, is a macro or is a condition."""
        if macro := self.defined.get(command):
            self._call(macro)
        elif action := self._commands.get(command):
            action()
        elif _is_condition(command):
            if not self._holds(command[3:]):
                self._pass_branch("\\else", "\\fi")
        elif (set_ := re.fullmatch(r"\\(.+)(true|false)", command)) and set_[1] in self._switches:
            self._switches[set_[1]] = set_[2] == "true"
        else:
            return False
        return True

    def _define(self, name: str, macro: _Macro) -> None:
        if name in self._reserved or name in macro.body:
            return
        if not any(map(_PROGRAMMING.fullmatch, macro.body)):
            self.defined[name] = macro

    def _call(self, macro: _Macro) -> None:
        arguments: list[Tokens] = []
        if macro.default is not None:
            given = self._stream.optional()
            arguments.append(macro.default if given is None else given)
        for place in range(len(arguments), macro.arguments):
            end = macro.ends[place] if macro.ends else ""
            arguments.append(self._stream.until(end, "\\par") if end else self._stream.argument())
        numbered = {f"#{number}": each for number, each in enumerate(arguments, 1)}
        for token in reversed(macro.body):
            inner = token[1:] if token.startswith("##") else token
            self._stream.push(numbered.get(token, (inner,)))

    def _signature(self) -> tuple[str, int, Tokens | None]:
        self._stream.take("*")
        name = source_of(self._stream.argument())
        count = source_of(self._stream.optional())
        return name, int(count) if re.fullmatch("[0-9]", count) else 0, self._stream.optional()

    def _new_command(self, replace: bool = True) -> None:
        name, count, default = self._signature()
        body = self._stream.argument()
        if replace or name not in self.defined:
            self._define(name, _Macro(body, count, default))

    def _document_command(self) -> None:
        name, kinds = source_of(self._stream.argument()), source_of(self._stream.argument())
        kinds = re.sub(r"\{.*?\}|[\s+]", "", kinds)
        body = self._stream.argument()
        if re.fullmatch("[oO]?m*", kinds):
            self._define(name, _Macro(body, len(kinds), () if kinds[:1] in ("o", "O") else None))

    def _new_environment(self) -> None:
        name, count, default = self._signature()
        opening, closing = self._stream.argument(), self._stream.argument()
        if name not in self._reserved and not any(map(_PROGRAMMING.fullmatch, opening + closing)):
            self._define(f"begin {name}", _Macro(opening, count, default))
            self._define(f"end {name}", _Macro(closing))

    def _def(self) -> None:
        name = self._stream.next()
        ends: list[str] = []
        for token in self._stream.until("{"):
            if token.startswith("#"):
                ends.append("")
            elif ends and not ends[-1]:
                ends[-1] = token
        self._define(name, _Macro(self._stream.until("}"), len(ends), None, tuple(ends)))

    def _let(self) -> None:
        name = self._stream.next()
        self._stream.take("=")
        meaning = source_of(self._stream.argument())
        if meaning in ("\\iftrue", "\\iffalse"):
            self._switches[name[3:]] = meaning == "\\iftrue"
        elif meaning.startswith("\\") and (meaning in self.defined or meaning in self._reserved):
            self._define(name, self.defined.get(meaning, _Macro([meaning])))

    def _holds(self, condition: str) -> bool:
        """A condition that needs TeX itself to decide is taken to hold."""
        if condition == "defined":
            return self._stream.next() in self.defined
        if condition in ("x", ""):
            one, other = self._stream.argument(), self._stream.argument()
            meanings = [self.defined.get(source_of(each)) for each in (one, other)]
            return meanings[0] == meanings[1] if condition else one == other
        if condition in ("num", "dim"):
            sides = source_of(self._stream.until(" ", "\\relax", "\\par")).split("=")
            values = {source_of(self.defined[x].body) if x in self.defined else x for x in sides}
            return len(values) == 1
        return self._switches.get(condition, True)

    def _pass_branch(self, *ends: str) -> None:
        depth = 0
        while (token := self._stream.next()) and (depth or token not in ends):
            depth += (_is_condition(token) and token not in self.defined) - (token == "\\fi")

    def _set_toggle(self, value: bool) -> None:
        self._switches[source_of(self._stream.argument())] = value

    def _if_then_else(self) -> None:
        switch = re.fullmatch(r"\\boolean\{(.+)\}", source_of(self._stream.argument()))
        self._choose(self._switches.get(switch[1]) if switch else False)

    def _if_empty(self) -> None:
        macro = self.defined.get(source_of(self._stream.argument()))
        self._choose(not macro or not macro.body)

    def _choose(self, holds: bool | None) -> None:
        then, otherwise = self._stream.argument(), self._stream.argument()
        self._stream.push(then if holds else otherwise)


def _is_condition(token: str) -> bool:
    return token.startswith("\\if") and token not in _NOT_CONDITIONS
