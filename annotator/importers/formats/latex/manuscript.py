"""Following a LaTeX document's structure: its files, sections, floats, labels and citations."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from annotator.domain.paper import ParagraphKind, SectionKind
from annotator.domain.text import decode
from annotator.importers.draft import FORMULA, Heading
from annotator.importers.formats.latex.authors import authors_in
from annotator.importers.formats.latex.citing import FORMS, form_in_context, read_cluster
from annotator.importers.formats.latex.references import ReferenceList
from annotator.importers.literal import is_literal
from annotator.importers.outline import APART
from annotator.importers.passages import Cluster, Note, Passage, Piece, Raised
from annotator.importers.tex.macros import Macros
from annotator.importers.tex.tokens import Tokens, source_of, tokenise
from annotator.importers.tex.typesetter import Typesetter

_LEVELS = {"chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3, "paragraph": 4}
_LEVELS["subparagraph"] = 4
_FLOAT = re.compile(r"\w*(figure|table|algorithm|listing)")
_FORMULA = re.compile(r"equation|align(at)?|flalign|gather|multline|\w*eqnarray|displaymath|dmath")
_EXAMPLE = re.compile(r"exe|examples?|xlist|covexamples?")
_UNREAD = re.compile(
    r"tabular[xy]?|tabbing|\w*picture|algorithmic|forest|dependency|avm|(IEEE)?keywords?"
    r"|IEEEbiography\w*|highlights|graphicalabstract"
)
_ARGUMENTS = {"minipage": "ooom", "multicols": "m", "list": "mm", "adjustwidth": "mm"}
_ARGUMENTS |= {"spacing": "m", "otherlanguage": "m", "CJK": "mm", "adjustbox": "m"}
_INLINE = {"small", "footnotesize", "em", "sloppypar", "subequations", "otherlanguage", "CJK"}
_KEPT = {"\\thanks", "\\TeX", "\\LaTeX", "\\BibTeX"}  # authors redefine these only for their looks
_SETTINGS = "documentclass usepackage RequirePackage PassOptionsToPackage setcitestyle citestyle"


class Manuscript(Typesetter):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self.content: list[Heading | Passage] = []
        self.title, self.date, self.settings = "", "", ""
        self.authors: list[str] = []
        self.uncited: list[str] = []
        self.listed = ReferenceList()
        self.missing: list[str] = []
        self._files = files
        self._reading = [""]  # the files that are open, innermost last
        self._paragraph = self.out
        self._asides: list[Passage] = []
        self._numbers: Counter[str] = Counter()
        self._labels: dict[str, tuple[str, str]] = {}
        self._current = ("Section", "")  # what a \label would name here
        self._sections = [0, 0, 0, 0]
        self._matter: SectionKind = "body"
        self._in_list = False
        self._add_commands()
        environments = {"abstract", "thebibliography", "document", "figure", "table", "equation"}
        self.macros = Macros(self.stream, self.commands.keys() | environments | _KEPT)

    def _add_commands(self) -> None:
        stream = self.stream
        actions: dict[str, Callable[[], object]] = {
            "par": self.end_paragraph,
            "item": self._item,
            "ex exg": self._example,
            "textbf": lambda: self._bold(stream.argument()),
            "bf bfseries": self._bold_group,
            "begin": self._begin,
            "end": self._end,
            "[": lambda: self._display(stream.until("\\]")),
            "input include subfile": lambda: self._input(""),
            "import subimport": lambda: self._input(source_of(stream.argument())),
            "title icmltitle": self._title,
            "author icmlauthor": self._author,
            "date": lambda: setattr(self, "date", self.words(stream.argument())),
            "maketitle": self._drop_title_page,
            "abstract": lambda: self._command_as_section("Abstract", "abstract"),
            "acks acknowledgments acknowledgements": partial(
                self._command_as_section, "Acknowledgements", "back"
            ),
            "appendix appendices": self._appendix,
            "footnote" if is_literal() else "footnote endnote": self._note,
            "footnotetext": lambda: self._aside("footnote"),
            "caption tablecaption figcaption": lambda: self._aside("caption"),
            "captionof": lambda: self._aside("caption", "mo"),
            "enumsentence eenumsentence": lambda: self._aside("example"),
            "textsuperscript": lambda: self.out.append(Raised(self.words(stream.argument()))),
            "label": lambda: self._labels.setdefault(source_of(stream.argument()), self._current),
            "ref pageref subref": lambda: self._reference("{1}"),
            "eqref": lambda: self._reference("({1})"),
            "autoref cref Cref vref": lambda: self._reference("{0} {1}"),
            "nocite": lambda: self.uncited.extend(
                re.findall(r"[^\s,]+", source_of(stream.argument()))
            ),
            "bibliography addbibresource": lambda: stream.skip("om"),
            "printbibliography": stream.optional,
            "bibliographystyle": self._bibliography_style,
        }
        actions |= {name: partial(self._setting, name) for name in _SETTINGS.split()}
        actions |= {name: partial(self._section, level) for name, level in _LEVELS.items()}
        self.commands |= {
            f"\\{name}": do for names, do in actions.items() for name in names.split()
        }
        self.commands |= {command: partial(self._cite, command) for command in FORMS}
        self.commands["$$"] = lambda: self._display(stream.until("$$", "\\par"))

    def end_paragraph(self) -> None:
        """Floats, notes and formulas wait for this, so that they never cut a sentence."""
        if self.out is not self._paragraph:
            self.out.append(" ")
            return
        if any(
            not isinstance(x, str) or re.search(r"\w", x.replace(FORMULA, "")) for x in self.out
        ):
            self.content.append(Passage(tuple(self.out)))
        self.content += self._asides
        self._asides, self._in_list = [], False
        self.out.clear()

    def read_title_page(self) -> None:
        """Some classes input the title and authors themselves, from a file of their own."""
        for name, data in self._files.items():
            if name.endswith(".tex") and b"\\title{" in data and not self.title:
                self.pieces(tokenise(decode(data)))

    def _opens_paragraph(self) -> bool:
        in_section = self.out is self._paragraph and any(self._sections) and not self._in_list
        return in_section and all(isinstance(x, str) and not x.strip() for x in reversed(self.out))

    def _bold(self, tokens: Tokens) -> None:
        """A few bold words that open a paragraph are a heading, if a sentence follows them."""
        words, gap = source_of(tokens), [self.stream.next()] if self.stream.peek() == " " else []
        following = self.stream.peek()
        ends = words.endswith((".", ":")) or following in ("\\par", "\\label", "\\\\")
        if self._opens_paragraph() and len(tokens) < 20 and (ends or following[:1].isupper()):
            self.stream.push(["\\paragraph", "{", *tokens, "}"])
        else:
            self.stream.push(["{", *tokens, "}", *gap])

    def _bold_group(self) -> None:
        if self._opens_paragraph() and "}" in self.stream.ahead(20):
            self._bold(self.stream.until("}"))

    def _heading(self, heading: Heading) -> None:
        if self.out is self._paragraph:
            self.end_paragraph()
            self.content.append(heading)

    def _section(self, level: int) -> None:
        starred = self.stream.take("*")
        self.stream.optional()
        if not starred and level < 4:
            self._sections[level:] = [self._sections[level] + 1] + [0] * (3 - level)
            parts = [str(each) for each in self._sections[not self._sections[0] : level + 1]]
            if self._matter == "back":
                parts[0] = chr(ord("A") + (int(parts[0]) - 1) % 26)
            self._current = ("Section", ".".join(parts))
        title = self.words(self.stream.argument()).rstrip(".:")
        if level == 4:  # one below whichever heading it stands under
            level = max((at for at, count in enumerate(self._sections) if count), default=1) + 1
        self._heading(Heading(title, level, self._matter))

    def _appendix(self) -> None:
        self._matter, self._sections = "back", [0, 0, 0, 0]

    def _command_as_section(self, title: str, kind: SectionKind) -> None:
        self._heading(Heading(title, APART, kind))
        tokens: list[str] = []
        while self.stream.take("{"):  # a structured abstract has an argument for each part
            tokens += [*self.stream.until("}"), " "]
        if tokens:
            self.stream.push([*tokens, "\\end", "{", kind, "}"])

    def _example(self) -> None:
        r"""linguex's `\ex.` runs to the paragraph's end; gb4e's `\ex` is inside an environment."""
        self.out.append("\n")
        if self.stream.peek() == ".":
            tokens = self.stream.until("\\par")[1:]
            tokens = [x for x in tokens if not re.fullmatch(r"\\[a-z]g?", x)]
            self._counted("Example", ["\\\\" if x == "." else x for x in tokens], "example")

    def _item(self) -> None:
        self.end_paragraph()
        self._in_list = True
        if label := self.stream.optional():
            self.stream.push([*label, " "])
        else:
            self._numbers["item"] += 1
            self._current = ("Item", str(self._numbers["item"]))

    def _title(self) -> None:
        self.stream.optional()
        title = self._apart(lambda: self.words(self.stream.argument()))
        self.title = self.title or title

    def _author(self) -> None:
        self.stream.skip("o")
        tokens = self.stream.argument()
        self._apart(lambda: self.authors.extend(authors_in(tokens, self)))

    def _apart(self, read: Callable[[], object]) -> str:
        """Read something whose footnotes are no part of the text."""
        waiting = len(self._asides)
        result = read()
        del self._asides[waiting:]
        return str(result)

    def _drop_title_page(self) -> None:
        """Words before the title are left by commands that we do not know."""
        if all(
            each.kind == "abstract" or not each.title
            for each in self.content
            if isinstance(each, Heading)
        ):
            kept, inside = [], False
            for each in self.content:
                inside = each.kind == "abstract" if isinstance(each, Heading) else inside
                kept += [each] if inside or isinstance(each, Heading) else []
            self.content, self._asides = kept, []
            self.out.clear()

    def _begin(self) -> None:
        full = source_of(self.stream.argument())
        name = full.rstrip("*")
        if self.macros.expand(f"begin {full}"):
            return
        if name == "document":
            self._drop_title_page()
        elif name == "abstract":
            self._heading(Heading("Abstract", APART, "abstract"))
        elif re.fullmatch(r"acks?|acknowledge?ments?", name):
            self._heading(Heading("Acknowledgements", APART, "back"))
        elif name in ("appendix", "appendices"):
            self._appendix()
        elif name == "thebibliography":
            self.listed.read_items(self._body(full), self)
        elif _FORMULA.fullmatch(name):
            self._display(self._body(full), numbered=name == full)
        elif _UNREAD.fullmatch(name):
            self._body(full)
        elif match := _FLOAT.fullmatch(name):
            self._counted(match[1].title(), self._body(full), None)
        elif _EXAMPLE.fullmatch(name):
            self._counted("Example", self._body(full), "example")
        elif name not in _INLINE:
            self.end_paragraph()
            self.stream.skip(_ARGUMENTS.get(name, "o"))
            self._numbers["item"] = 0
            if re.match("theorem|thm|lemma|prop|cor|def", name):
                self._count(name.title())
        else:
            self.stream.skip(_ARGUMENTS.get(name, ""))

    def _end(self) -> None:
        name = source_of(self.stream.argument())
        if self.macros.expand(f"end {name}"):
            return
        if name == "document" and len(self._reading) == 1:
            self.stream.until()
        elif name == "abstract":
            self._heading(Heading("", APART))
        elif name.rstrip("*") not in _INLINE:
            self.end_paragraph()

    def _body(self, name: str) -> list[str]:
        """The tokens up to this environment's end, which an author's macro may stand for."""
        tokens: list[str] = []
        depth = 1
        while token := self.stream.next():
            macro = self.macros.defined.get(token)
            if macro and {"\\begin", "\\end"} & {*macro.body} and self.macros.expand(token):
                continue
            if token in ("\\begin", "\\end"):
                other = self.stream.argument()
                if token == "\\end" and self.macros.expand(f"end {source_of(other)}"):
                    continue
                if token == "\\begin" and self.macros.expand(f"begin {source_of(other)}"):
                    continue
                depth += (source_of(other) == name) * (1 if token == "\\begin" else -1)
                if not depth:
                    break
                tokens += [token, "{", *other, "}"]
            else:
                tokens.append(token)
        return tokens

    def _count(self, name: str) -> None:
        self._numbers[name] += 1
        self._current = (name, str(self._numbers[name]))

    def _counted(self, name: str, tokens: Tokens, kind: ParagraphKind | None) -> None:
        """A float gives only its captions; an example is shown whole."""
        outer = self._current
        if self.out is self._paragraph:  # a part of a figure has its figure's number
            self._count(name)
        pieces = self.pieces(tokens)
        if kind:
            self._asides.append(Passage(pieces, kind))
            self.end_paragraph()
        self._current = outer

    def _aside(self, kind: ParagraphKind, unread: str = "o") -> None:
        self.stream.skip(unread)
        in_float = kind == "caption" and self._current[0] != "Section"
        label: list[Piece] = ["{} {}: ".format(*self._current)] if in_float else []
        self._asides.append(Passage(label + self.pieces(self.stream.argument()), kind))

    def _note(self) -> None:
        self._aside("footnote")
        if any(not isinstance(each, str) or each.strip() for each in self.out):
            self.out.append(Note(self._asides[-1].pieces))

    def _display(self, tokens: Tokens, numbered: bool = False) -> None:
        outer = self._current
        lines = []
        with self.stream.reading(tokens):
            while self.stream.peek():
                line = self.stream.until("\\\\")
                if numbered and not {"\\nonumber", "\\notag"} & {*line}:
                    self._count("Equation")
                    numbered = "\\begin" not in line  # the lines of a matrix have no numbers
                lines.append(self.formula(line))
        self._current = outer
        text = " ".join(lines).strip()
        self._asides.append(Passage([text], "formula"))
        self.out.append(f" {FORMULA}{text[-1] if text.endswith(('.', ',', ';')) else ''} ")

    def _reference(self, pattern: str) -> None:
        self.stream.take("*")
        labels = [each.strip() for each in source_of(self.stream.argument()).split(",")]
        self.out.append(
            lambda: ", ".join(
                pattern.format(*self._labels.get(x, ("Section", "N"))) for x in labels
            )
        )

    def _cite(self, command: str) -> None:
        cluster: Cluster = read_cluster(command, self)
        if command == "\\cite" and len(cluster.cites) == 1:
            before = "".join(each if isinstance(each, str) else "x" for each in self.out[-16:])
            cluster = replace(cluster, by_name=form_in_context(before))
        if cluster.cites:
            self.out.append(cluster)

    def _setting(self, command: str) -> None:
        options, names = source_of(self.stream.optional()), source_of(self.stream.argument())
        if command == "PassOptionsToPackage":
            options, names = names, source_of(self.stream.argument())
        self.settings += re.sub(r"\s", "", f"{command}[{options}]{{{names}}}") + "\n"
        for name in names.split(",") if command == "usepackage" else ():
            # An author's own package holds macros; a publisher's holds layout that would mislead.
            data = self._files.get(posixpath.normpath(f"{name.strip()}.sty"), b"\\maketitle")
            if b"maketitle" not in data:
                self.pieces(tokenise(decode(data)))

    def _bibliography_style(self) -> None:
        self.settings += f"bibliographystyle:{source_of(self.stream.argument())}\n"

    def _input(self, folder: str) -> None:
        braced = self.stream.take("{")
        name = self.words(self.stream.until("}") if braced else self.stream.until(" ", "\\par"))
        paths = [
            posixpath.normpath(posixpath.join(base, folder, name.strip('"') + suffix))
            for base in ("", posixpath.dirname(self._reading[-1]))
            for suffix in (".tex", "")
        ]
        path = next((each for each in paths if each in self._files), None)
        if path is None:
            self.missing.append(name)
        elif path not in self._reading:
            self._reading.append(path)
            text = decode(self._files[path])
            if "\\documentclass" in text and "\\begin{document}" in text and self.content:
                text = text.partition("\\begin{document}")[2]  # a subfile, complete in itself
            self.run(tokenise(text))
            self._reading.pop()
