"""What TeX's commands for characters and layout mean for the words of a text."""

from pylatexenc.latex2text import get_default_latex_context_db


def _commands(table: dict[str, str]) -> dict[str, str]:
    return {f"\\{name}": value for value, names in table.items() for name in names.split()}


# pylatexenc knows a thousand characters. Its converter is not used: it expands no macros.
CHARACTERS = {
    f"\\{spec.macroname}": spec.simplify_repl
    for spec in reversed(list(get_default_latex_context_db().iter_macro_specs()))
    if isinstance(spec.simplify_repl, str) and "%" not in spec.simplify_repl
} | _commands(
    {
        " ": "\\ , ; : > quad qquad newline linebreak enspace thinspace space newblock hfill cr",
        "": "- / ! @ today maketitle",
        "%": "% percent",
        "–": "bibrangedash",
        "TeX": "TeX",
        "LaTeX": "LaTeX LaTeXe",
        "BibTeX": "BibTeX",
        "⊙": "sun odot",
        "°": "degree arcdeg",
        "″": "arcsec",
        "′": "arcmin",
        "|": "mid vert lvert rvert",
        "‖": "| Vert lVert rVert",
        "⊤": "top",
        "≠": "ne neq",
        "≤": "le",
        "≥": "ge",
        "→": "to",
        "§": "S",
        "<": "textless",
        ">": "textgreater",
        "_": "textunderscore",
        "√": "sqrt",
        "&": "BBA",
        "and": "BBAA",
        "et al.": "BOthers BOthersPeriod",
        "(": "BBOP",
        ")": "BBCP",
    }
)
CHARACTERS |= dict.fromkeys(("\\ ", "\\\n", "\\\t", "~", "&"), " ")
CHARACTERS |= {f"\\{name}": f" {name} " for name in ("log", "ln", "exp", "sin", "cos", "tan")}
CHARACTERS |= {f"\\{name}": name for name in ("max", "min", "arg", "lim", "det", "Pr", "sup")}

ACCENTS = _commands(
    {
        "\u0300": "` grave",
        "\u0301": "' acute",
        "\u0302": "^ hat widehat",
        "\u0303": "~ tilde widetilde",
        "\u0304": "= bar overline",
        "\u0306": "u breve",
        "\u0307": ". dot",
        "\u0308": '" ddot',
        "\u030a": "r",
        "\u030b": "H",
        "\u030c": "v check",
        "\u0323": "d",
        "\u0327": "c",
        "\u0328": "k",
        "\u0331": "b",
    }
)

# Arguments that are no part of the text: "o" is an optional one and "m" one in braces. Any that
# follow these are read as text, and so are all those of a command that is not listed.
UNREAD = _commands(
    {
        "o": "linebreak pagebreak nopagebreak footnotemark",
        "m": "vspace hspace phantom hphantom vphantom index pagestyle thispagestyle label "
        "bibliographystyle hypersetup graphicspath setcitestyle linespread cellcolor rowcolor "
        "href hyperlink hypertarget bibinfo bibfield selectlanguage foreignlanguage tag "
        "stepcounter refstepcounter newcounter newlength enlargethispage noalign lstset tikzset "
        "pgfplotsset urlstyle theoremstyle BibitemShut orcidlink href@noop Eprint Thanks "
        "sout st deleted "
        "setstretch pagenumbering nocite fontfamily fontseries fontshape begin end",
        "om": "includegraphics color textcolor colorbox usepackage captionsetup scalebox "
        "rotatebox todo marginpar marginnote afterpage lstinputlisting includepdf setlist "
        "thanks tnoteref fnref "
        "corref tnotetext fntext cortext affil affiliation altaffiliation address institute "
        "email ead orcid date keywords keyword pacs ccsdesc shorttitle shortauthors received "
        "revised accepted titlerunning authorrunning correspondingauthor authornote journal "
        "software facilities facility icmlkeywords subjclass IEEEmembership inst altaffilmark",
        "mm": "setlength addtolength setcounter addtocounter fontsize resizebox markboth "
        "multicolumn settowidth altaffiltext icmlaffiliation icmlcorrespondingauthor "
        "icmlsetsymbol setboolean numberwithin",
        "moo": "raisebox",
        "omm": "rule fcolorbox",
        "ooom": "parbox",
        "oo": "makebox framebox",
        "mmm": "definecolor addcontentsline",
        "momo": "newtheorem",
    }
)
UNREAD["\\hyperref"] = "o"

# These take a length with no braces round it.
LENGTHS = {
    f"\\{name}"
    for name in "vskip hskip kern mkern penalty looseness parindent parskip baselineskip itemsep "  # noqa: SIM905
    "tabcolsep hbadness tolerance clubpenalty widowpenalty spacefactor lower raise".split()
}
