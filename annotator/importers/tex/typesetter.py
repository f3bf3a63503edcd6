"""Turning TeX into plain words: characters, accents, inline mathematics and macros."""

import re
from collections.abc import Callable

from annotator.domain.errors import UserError
from annotator.importers.literal import is_literal
from annotator.importers.normalise import clean
from annotator.importers.notation import fraction, gap, lowered, root, script
from annotator.importers.passages import Piece
from annotator.importers.tex.macros import Macros
from annotator.importers.tex.tokens import LITERAL, Stream, Tokens, source_of, tokenise
from annotator.importers.tex.vocabulary import ACCENTS, CHARACTERS, LENGTHS, UNREAD

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_RELATIONS = set("=≤≥≠≈∈→×±≡∝")
_OPERATORS = set("∼·⋅⊆⊂∪∩")
_LENGTH = re.compile(r"=|[-+]?[\d.]+(pt|em|ex|cm|mm|in|mu)?|plus|minus|\\\w*skip| ")


class Typesetter:
    """Writes words to `out`. A reader adds the commands of its own to `commands`."""

    def __init__(self) -> None:
        self.stream = Stream()
        self.out: list[Piece] = []
        self.commands: dict[str, Callable[[], object]] = {
            "$": lambda: self._mathematics(self.stream.until("$", "\\par")),
            "\\(": lambda: self._mathematics(self.stream.until("\\)", "\\par")),
            "\\ensuremath": lambda: self._mathematics(self.stream.argument()),
            "^": lambda: self._script("^"),
            "_": lambda: self._script("_"),
            "\\\\": self._line_break,
            "\\newline": self._line_break,
            "\\newacronym": self._new_acronym,
            "\\gls": lambda: self._acronym(""),
            "\\glspl": lambda: self._acronym("s"),
            "\\par": lambda: self.out.append(" "),
            "\\xspace": self._space_before_a_word,
            "\\url": lambda: self.out.append(source_of(self.stream.argument())),
            "\\enquote": lambda: self.stream.push(["“", *self.stream.argument(), "”"]),
            "\\texorpdfstring": self._first_of_two,
            "\\replaced": self._first_of_two,
            "\\left": lambda: self.stream.take("."),
            "\\right": lambda: self.stream.take("."),
        }
        self.commands |= dict.fromkeys(
            ("\\frac", "\\dfrac", "\\tfrac", "\\nicefrac"), self._fraction
        )
        self.commands |= dict.fromkeys(("\\SI", "\\qty"), self._quantity)
        if not is_literal():
            self.commands |= {
                "\\sqrt": self._radical,
                "\\textsubscript": lambda: self.out.append(
                    lowered(self.words(self.stream.argument()))
                ),
            }
            self.commands |= dict.fromkeys(("\\sfrac", "\\cfrac"), self._fraction)
            self.commands |= dict.fromkeys(("\\binom", "\\tbinom", "\\dbinom"), self._binomial)
        self.macros = Macros(self.stream, self.commands)
        self._in_mathematics = False
        self._acronyms: dict[str, Tokens] = {}

    def pieces(self, tokens: Tokens) -> list[Piece]:
        """What these tokens give, kept apart from `out`."""
        outer, self.out = self.out, []
        self.run(tokens)
        inner, self.out = self.out, outer
        return inner

    def words(self, tokens: Tokens | None) -> str:
        return clean("".join(each for each in self.pieces(tokens or ()) if isinstance(each, str)))

    def run(self, tokens: Tokens) -> None:
        try:
            with self.stream.reading(tokens):
                while token := self.stream.next():
                    self._step(token)
        except RecursionError:
            raise UserError("its TeX is nested too deeply to read. Import the PDF.") from None

    def _step(self, token: str) -> None:
        if token[0] == "\\" and self.macros.expand(token):
            return
        if action := self.commands.get(token):
            action()
        elif token in UNREAD:
            self.stream.skip(UNREAD[token])
            self.out.append(" " if token in ("\\hspace", "\\linebreak") else "")
            if token in ("\\bibinfo", "\\bibfield") and self.stream.peek() == " ":
                self.stream.next()  # it stands between the arguments
        elif token in ACCENTS:
            letters = self.words(self.stream.argument()).replace("ı", "i")
            self.out.append(letters[0] + ACCENTS[token] + letters[1:] if letters else token[1:2])
        elif token in LENGTHS:
            while _LENGTH.fullmatch(self.stream.peek()):
                self.stream.next()
            self.out.append(" ")
        elif token in CHARACTERS or token == "=":
            self._character(CHARACTERS.get(token, token))
        elif token == "\\over" and not is_literal():
            self.out.append("/")
        elif token[0] == LITERAL:
            self.out.append(token[1:])
        elif token[0] == "\\":
            self._unknown(token)
        elif token not in ("{", "}", "$$"):
            self.out.append(_LIGATURE.sub(lambda each: _LIGATURES[each.group()], token))

    def _character(self, character: str) -> None:
        """TeX drops the space after a command, but sets its own round a relation."""
        spaced = self._in_mathematics and (
            character in _RELATIONS or (character in _OPERATORS and self.out[-1:] == [" "])
        )
        self.out.append(f" {character} " if spaced else character)

    def _unknown(self, command: str) -> None:
        """Most such commands style their argument, so it stays and only their options go."""
        if self.stream.peek() == "[" and not self._in_mathematics:
            options = self.stream.optional()
            if options is not None and self.stream.peek() != "{":
                self.stream.push(["[", *options, "]"])

    def _mathematics(self, tokens: Tokens) -> None:
        outer, self._in_mathematics = self._in_mathematics, True
        self.out += self.pieces(tokens)
        self._in_mathematics = outer

    def formula(self, tokens: Tokens) -> str:
        return self.words(["\\ensuremath", "{", *tokens, "}"])

    def _script(self, sign: str) -> None:
        if not self._in_mathematics:
            self.out.append(sign)
            return
        pieces = self.pieces(self._argument_with_style())
        words = clean("".join(each for each in pieces if isinstance(each, str)))
        self.out.append(script(words, sign))
        self.out += [each for each in pieces if not isinstance(each, str)]

    def _fraction(self) -> None:
        above, below = self.words(self.stream.argument()), self.words(self.stream.argument())
        self._write_apart(fraction(above, below))

    def _radical(self) -> None:
        degree = self.words(self.stream.optional())
        self._write_apart(root(self.words(self._argument_with_style()), degree))

    def _binomial(self) -> None:
        above, below = self.words(self.stream.argument()), self.words(self.stream.argument())
        self.out.append(f"({above}; {below})")

    def _write_apart(self, words: str) -> None:
        before = self.out[-1] if self.out and isinstance(self.out[-1], str) else ""
        after = self.stream.peek()
        self.out.append(gap(before[-1:], words) + words + gap(words, CHARACTERS.get(after, after)))

    def _argument_with_style(self) -> Tokens:
        argument = self.stream.argument()
        if argument and argument[0][0] == "\\" and self.stream.peek() == "{":  # x_\text{a}
            argument += ["{", *self.stream.argument(), "}"]
        return argument

    def _quantity(self) -> None:
        self.stream.optional()
        number, unit = self.stream.argument(), self.stream.argument()
        names = [each if each == "\\percent" else each.lstrip("\\") or each for each in unit]
        self.stream.push([*number, " ", *names])

    def _new_acronym(self) -> None:
        self.stream.optional()
        key, short, _ = (self.stream.argument() for _ in range(3))
        self._acronyms[source_of(key)] = short

    def _acronym(self, ending: str) -> None:
        key = self.stream.argument()
        self.stream.push([*self._acronyms.get(source_of(key), key), *ending])

    def _first_of_two(self) -> None:
        first = self.stream.argument()
        self.stream.argument()
        self.stream.push(first)

    def _line_break(self) -> None:
        self.stream.skip("o" if self.stream.peek() in ("[", "*") else "")
        self.out.append(" \n")

    def _space_before_a_word(self) -> None:
        if self.stream.peek()[:1] not in ".,;:!?')}/-" and self.stream.peek() != "\\footnote":
            self.out.append(" ")


def plain(source: str) -> str:
    """The words of a short piece of TeX, such as a BibTeX field."""
    return (
        Typesetter().words(tokenise(source)) if re.search(r"[\\{$~`]|--", source) else clean(source)
    )


def plain_formula(source: str) -> str:
    return plain(rf"\ensuremath{{{source}}}")
