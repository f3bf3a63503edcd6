"""TeX source as a stream of tokens, from which commands take their arguments.

A token is a command with its backslash, a special character, a space or a run of plain text.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from annotator.domain.errors import UserError

Tokens = Sequence[str]
LITERAL = "\0"  # begins a token whose characters mean nothing to TeX

_UNREAD = "verbatim|Verbatim|lstlisting|minted|comment|filecontents|CCSXML|alltt"
_TOKEN = re.compile(
    rf"""\\begin\{{(?P<unread>(?:{_UNREAD})\*?)\}}(?s:.*?)(?:\\end\{{(?P=unread)\}}|\Z)
    |\\(?:verb\*?|lstinline)(?P<edge>[^\sA-Za-z{{\[])(?P<verbatim>.{{0,500}}?)(?P=edge)
    |\\(?:url|nolinkurl|path)\{{(?P<url>[^{{}}\#\\\n][^{{}}\n]{{0,2000}})\}}
    |(?P<link>\\href)\{{[^{{}}\n]{{0,2000}}\}}
    |(?P<command>\\[A-Za-z@]{{2,}}|\\[A-Za-z])[ \t]*(?:\n(?![ \t]*\n)[ \t]*)?
    |(?P<par>(?:%.*)?\n(?:[ \t]*\n)+)[ \t]*
    |(?P<comment>%.*\n?[ \t]*)
    |(?P<space>[ \t]+|\n[ \t]*)
    |\\(?s:.)|\#+\d|\$\$|[^\\{{}}$&\#^_~%\[\]*=\s]+|.""",
    re.VERBOSE,
)
_MAX_TOKENS = 3_000_000  # a long book needs about half of this


def tokenise(text: str) -> list[str]:
    tokens: list[str] = []
    for match in _TOKEN.finditer(re.sub(r"\r\n?", "\n", text.replace(LITERAL, ""))):
        match match.lastgroup:
            case None:
                tokens.append(match.group())
            case "command":
                tokens.append(match["command"])
            case "link":
                tokens += ["\\href", "{", "}"]
            case "verbatim":
                tokens.append(LITERAL + match["verbatim"])
            case "url":
                tokens.append(LITERAL + match["url"].replace("\\", ""))
            case "par":
                tokens.append("\\par")
            case "space":
                tokens.append(" ")
    return tokens


def source_of(tokens: Tokens | None) -> str:
    """An argument that is a name, a key or a path."""
    return "".join(tokens or ()).replace(LITERAL, "").replace("\\_", "_").strip()


def is_plain(token: str) -> bool:
    return token[0] not in "\\#" + LITERAL and token != "$$"


class Stream:
    def __init__(self) -> None:
        self._stack: list[str] = []
        self._pushed = 0

    def push(self, tokens: Tokens) -> None:
        """Put tokens before the rest."""
        self._pushed += len(tokens) + 1
        if self._pushed > _MAX_TOKENS:
            raise UserError(
                "it is far longer than any paper, or its macros or \\input files expand without "
                "end. Import the PDF."
            )
        self._stack.extend(reversed(tokens))

    @contextmanager
    def reading(self, tokens: Tokens) -> Iterator[None]:
        """Read just these tokens, then go on with the rest."""
        rest, self._stack = self._stack, []
        self.push(tokens)
        try:
            yield
        finally:
            self._stack = rest

    def next(self) -> str:
        """Empty at the end."""
        return self._stack.pop() if self._stack else ""

    def peek(self) -> str:
        return self._stack[-1] if self._stack else ""

    def ahead(self, count: int) -> Tokens:
        """The next tokens, in no particular order."""
        return self._stack[-count:]

    def take(self, wanted: str) -> bool:
        """Pass over this token, and spaces before it, if it comes next."""
        place = len(self._stack) - 1
        while place >= 0 and self._stack[place] == " ":
            place -= 1
        if place < 0 or self._stack[place] != wanted:
            return False
        del self._stack[place:]
        return True

    def argument(self) -> list[str]:
        while self.peek() == " ":
            self.next()
        if self.peek() in ("", "}"):
            return []
        token = self.next()
        if token == "{":
            return self.until("}")
        if len(token) > 1 and is_plain(token):
            self._stack.append(token[1:])
            return [token[0]]
        return [token]

    def optional(self) -> list[str] | None:
        if not self.take("["):
            return None
        if "]" not in self.ahead(2_000):  # only a bracket, then
            self._stack.append("[")
            return None
        return self.until("]")

    def skip(self, signature: str) -> None:
        """Drop a star, then an optional argument for each "o" and an argument for each "m"."""
        self.take("*")
        for letter in signature:
            _ = self.optional() if letter == "o" else self.argument()

    def until(self, *ends: str) -> list[str]:
        """The tokens before the first of `ends` that is outside braces, which is dropped."""
        tokens, depth = [], 0
        while (token := self.next()) and (depth > 0 or token not in ends):
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        return tokens
