import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import UserError
from annotator.importers.batch import read_file
from annotator.importers.formats.latex.reader import read
from annotator.importers.source import Source
from tests.support.corpora import corpus
from tests.support.importers.files import cited, headings, sentences, shown

BIB = "@book{lee, author={Ann Lee}, year=1999}\n@book{kim, author={Bo Kim and Cy Ng}, year=2000}"


def paper(body, preamble="", **files):
    text = rf"\documentclass{{article}}{preamble}\begin{{document}} {body}"
    text += "\n\\end{document} Not this."
    companions = {name.replace("_", "."): content.encode() for name, content in files.items()}
    return read(Source("a.tex", "a", text.encode(), companions))[0]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"M\"uller's ``na\"{\i}ve'' \emph{idea}---50\% % gone", "Müller's “naïve” idea—50%"),
        (r"See \href{http://x.org/a%20b}{this} \verb|a_b| \url{x.org/~a}", "See this a_b x.org/~a"),
        (r"So $\alpha_i \le 10^{-3}$ and \(\frac{a+b}{2}\)", "So α_i ≤ 10⁻³ and (a+b)/2"),
        (r"A \textcolor{red}{red}\vspace*{-2mm} \unknown[x]{word}\index{no}", "A red word"),
        (r"A \iffalse no \ifx\a\b \fi \else yes \fi end", "A yes end"),
        (r"\newif\ifdraft\drafttrue A \ifdraft draft\else final\fi", "A draft"),
        (r"\newcommand{\sys}[2][big]{#1 #2\xspace}A \sys{cat} or \sys[a]{b}.", "A big cat or a b."),
        (r"\def\pair(#1,#2){#2#1}\newcommand\todo[1]{}A \todo{x}cat", "A cat"),
        (r"\newacronym{nn}{NN}{neural net}Two \glspl{nn}", "Two NNs"),
        (r"\newenvironment{aside}{(}{)}A \begin{aside}b\end{aside}", "A (b)"),
    ],
)
def test_tex_becomes_the_words_it_prints(source, text):
    assert sentences(paper(source)) == [text]


def test_title_authors_abstract_and_sections():
    preamble = (
        r"\title{Zones\thanks{Funded.} \\ again}\date{May 2020}"
        r"\author{Ann Lee$^1$ \quad Bo Kim \\ Ely University \And Cy Ng \\ Google Brain}"
    )
    body = (
        r"\maketitle\begin{abstract}Short.\end{abstract}\section{One} See \S\ref{b}."
        r"\subsection{Two}\label{b} {\bf Data} We have some.\appendix\section{More} Extra."
    )
    document = paper(body, preamble)
    assert (document.paper.title, document.paper.year) == ("Zones again", 2020)
    assert document.paper.authors == ("Ann Lee", "Bo Kim", "Cy Ng")
    assert [each[1:] for each in headings(document)] == [
        (1, "abstract"), (1, "body"), (2, "body"), (3, "body"), (1, "back")
    ]  # fmt: skip
    assert sentences(document) == ["Short.", "See §1.1.", "We have some.", "Extra."]


def test_a_title_page_set_by_hand():
    document = paper(
        r"{\Large Zones}\newline Ann Lee$^1$, Bo Kim \\ Ely \section*{Abstract} Short."
    )
    assert (document.paper.title, document.paper.authors) == ("Zones", ("Ann Lee", "Bo Kim"))
    assert sentences(document) == ["Short."]


def test_an_abstract_given_as_several_arguments():
    document = paper(r"\title{T}\abstract{We ask.}{We find.}{}\maketitle It begins here.")
    assert sentences(document) == ["We ask.", "We find.", "It begins here."]
    assert [kind for _, _, kind in headings(document)] == ["abstract", "body"]


def test_linguistic_examples_are_shown_but_not_labelled():
    document = paper("One. \\begin{exe}\\ex Der Hund \\end{exe} Two.\n\\ex. Le chien\n\nThree.")
    assert sentences(document) == ["One.", "Two.", "Three."]
    assert shown(document, "example") == ["Der Hund", "Le chien"]


def test_floats_notes_and_formulas_never_cut_a_sentence():
    document = paper(
        r"We\footnote{Two of us.} set \be x=1, \ee as \begin{table}[t]\begin{tabular}{l}no"
        r"\end{tabular}\caption{Counts.}\label{t}\end{table} Table~\ref{t} shows.",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}",
    )
    assert sentences(document) == ["We set [formula], as Table 1 shows."]
    assert shown(document, "footnote") + shown(document, "caption") == [
        "Two of us.",
        "Table 1: Counts.",
    ]


@pytest.mark.parametrize(
    ("preamble", "text"),
    [
        ("", "Lee (1999) agrees (see Kim and Ng, 2000, p. 2)."),
        (r"\usepackage[numbers]{natbib}", "Lee [1] agrees [see 2, p. 2]."),
    ],
)
def test_citations_are_set_in_the_papers_style(preamble, text):
    document = paper(r"\citet{lee} agrees~\citep[see][p.~2]{kim}.", preamble, a_bib=BIB)
    assert sentences(document) == [text]
    assert [author for _, author in cited(document)] == ["Lee", "Kim"]


@pytest.mark.parametrize(
    ("bbl", "words"),
    [
        (
            r"\bibitem[{Lee et~al.(1999a)Lee, Kim, and Ng}]{k} Lee, A. 1999a. On.",
            "Lee et al. (1999a)",
        ),
        (
            r"\bibitem[\protect\citeauthoryear{Lee and Ng}{Lee}{1999}]{k} Lee, A. 1999.",
            "Lee (1999)",
        ),
        (r"\bibitem[\protect\citename{Lee}1999]{k} Lee, A. 1999. On.", "Lee (1999)"),
        (r"\bibitem{j} B. Kim. Of. 2000. \bibitem{k} A. Lee. \newblock On. 1999.", "[2]"),
        (
            r"\entry{k}{book}{}\name{author}{1}{}{{{hash=1}{family={Lee},given={A.}}}}"
            r"\field{year}{1999}\endentry",
            "Lee (1999)",
        ),
    ],
)
def test_bbl_files_of_each_kind(bbl, words):
    ((text, author),) = cited(paper(r"\citet{k} agrees.", a_bbl=bbl))
    assert text.endswith(words) and author == "Lee"


def test_a_missing_bibliography_leaves_citations_unresolved_with_a_warning():
    document = paper(r"It holds \citep{lee}.")
    assert cited(document) == [("lee", None)] and "No bibliography" in document.warnings[0]


def test_a_file_that_inputs_itself_is_read_once():
    assert sentences(paper(r"\input{b}", b_tex=r"Once. \input b")) == ["Once."]


def test_macros_that_never_end_are_refused():
    with pytest.raises(UserError, match="without end"):
        paper(r"\def\a{\b\b}\def\b{\a\a}\a")


COMMANDS = r"{ } $ $$ [ ] a ^ #1 \\ \cite \def \a \begin \end {figure} {equation} \section \fi \ifx"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*COMMANDS.split(), " ", "\n\n", r"\author", r"\bibitem"])))
def test_broken_source_is_read_or_refused(tokens):
    with contextlib.suppress(UserError):
        assert all(text.strip() for text in sentences(paper("".join(tokens))))


def test_real_papers_have_their_front_matter_and_resolve_every_citation():
    documents = read_file(corpus("papers", "latex"))
    assert [len(each.paper.references) for each in documents] == [63, 55, 36, 40, 20, 32]
    for each in documents:
        assert each.paper.title and each.paper.authors and not each.warnings
        assert all(unit.citation.reference for unit in each.paper.citations)
