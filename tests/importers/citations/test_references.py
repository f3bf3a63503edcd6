import pytest

from annotator.importers.citations.reference_list import split_references
from annotator.importers.headings import heading_kind
from tests.support.importers.citations.samples import paper_of

BOTH = ("Okafor", "van der Berg")
STYLES = {
    "APA": "Okafor, N. J., & van der Berg, K. (2003). Moths at dusk. Night Biology, 4(2), 11–19.",
    "Harvard": "Okafor, N.J. and van der Berg, K., 2003. Moths at dusk. Night, 4, pp.11-19.",
    "Harvard quoted": "Okafor, N. and van der Berg, K. (2003) ‘Moths at dusk’, Night Biology, 4.",
    "Chicago": "Okafor, Ngozi J., and Karel van der Berg. 2003. “Moths at dusk.” Night Biology 4.",
    "MLA": "Okafor, Ngozi, and Karel van der Berg. “Moths at dusk.” Night Biology 4 (2003): 11-19.",
    "Vancouver": "Okafor NJ, van der Berg K. Moths at dusk. Night Biol. 2003;4(2):1998-2005.",
    "Vancouver month": "Okafor NJ, van der Berg K. Moths at dusk. Night Biol. 2003 Mar 4;4:2011.",
    "BMC": "Okafor NJ, van der Berg K: Moths at dusk. Night Biol 2003, 4:1911.",
    "Springer": "Okafor NJ, van der Berg K (2003) Moths at dusk. Night Biol 4:11–19",
    "Nature": "Okafor, N. J. & van der Berg, K. Moths at dusk. Night Biol. 4, 2011 (2003).",
    "IEEE": "N. J. Okafor and K. van der Berg, “Moths at dusk,” Night Biol., vol. 4, Mar. 2003.",
    "ACS": "Okafor, N. J.; van der Berg, K. Moths at dusk. Night Biol. 2003, 4, 1911–1919.",
    "ACL": "Ngozi J. Okafor and Karel van der Berg. 2003. Moths at dusk. In Proc. of Night 2002.",
    "plain": "Ngozi Okafor and Karel van der Berg. Moths at dusk. Night Biology, 4:11–19, 2003.",
    "LNCS": "Okafor, N.J., van der Berg, K.: Moths at dusk. In: Night 2002, pp. 1–9. Acme (2003)",
    "Copernicus": "Okafor, N. J. and van der Berg, K.: Moths at dusk. Night, 4, 11–19, 2003.",
    "Oxford": "Okafor,N.J. and van der Berg,K. (2003) Moths at dusk. Night Biol., 4, 11–19.",
    "German": "Okafor, Ngozi/van der Berg, Karel (2003): Moths at dusk. Berlin: Acme.",
    "TeX quotes": "N. Okafor and K. van der Berg, ``Moths at dusk'', Night Biology, 2003.",
    "web": "Okafor N, van der Berg K. Moths at dusk. 2003. www.x.example/2019 Accessed 2020.",
}


@pytest.mark.parametrize("entry", STYLES.values(), ids=STYLES)
def test_each_style_gives_authors_year_and_title(entry):
    (reference,) = paper_of("Text.", [entry]).references
    assert (reference.authors, reference.year, reference.title) == (BOTH, "2003", "Moths at dusk")


@pytest.mark.parametrize(
    ("entry", "authors", "year"),
    [
        ("Okafor, N. J., Li, X.-Y., et al. 2003a, ApJ, 591, 2011", ("Okafor", "Li"), "2003a"),
        ("Okafor N. J., Li X., 2003, MNRAS, 344, 1000", ("Okafor", "Li"), "2003"),
        ("N. Okafor, X.-Y. Li, Phys. Rev. B 68, 2011 (2003).", ("Okafor", "Li"), "2003"),
        ("OKAFOR, N.; LI, X. Moths. Night, v. 4, 2003.", ("OKAFOR", "LI"), "2003"),
        ("World Health Organization. (2003). Moths.", ("World Health Organization",), "2003"),
        ("R Core Team (2019). R: A language.", ("R Core Team",), "2019"),
        (
            "Østergård, Å., & O'Neil, P., Jr. (in press). Moths.",
            ("Østergård", "O'Neil"),
            "in press",
        ),
        ("García López, M. (Ed.). (2003, May 4). Moths.", ("García López",), "2003"),
        ("Berg, K. van der, & Li, X. (n.d.). Moths.", ("Berg", "Li"), "n.d."),
        ("Li, X., Wu, Y., … Okafor, N. (2003). Moths.", ("Li", "Wu", "Okafor"), "2003"),
        ("Li X, Wu Y, et al. A study of moths. Night. 2003;4:1.", ("Li", "Wu"), "2003"),
        ("N. Okafor and X. Li, Chem. Sci., 2003, 10, 1987.", ("Okafor", "Li"), "2003"),
        ("a) N. Okafor, Synlett 2003, 9, 1; b) X. Li, Synlett 2005, 3, 4.", ("Okafor",), "2003"),
        ("St. John, M., 2003. Moths.", ("St. John",), "2003"),
        ("X. Li, Deep Moths, Acme Press, 2003.", ("Li",), "2003"),
        ("Xin Li. Moths. arXiv preprint arXiv:1904.01234, 2019.", ("Li",), "2019"),
    ],
)
def test_unusual_authors_and_dates(entry, authors, year):
    (reference,) = paper_of("Text.", [entry]).references
    assert (reference.authors, reference.year) == (authors, year)


def test_a_dash_repeats_the_authors_above():
    entries = ["Okafor, Ngozi. 2003. Moths. Lagos: Acme.", "———. 2005. More moths. Lagos: Acme."]
    assert cited_authors(entries) == [("Okafor",), ("Okafor",)]


def test_the_list_settles_a_name_that_reads_both_ways():
    assert cited_authors(["Li X. Moths. 2003.", "Wu Y, Li X. Bats. 2004."])[0] == ("Li",)
    assert cited_authors(["Xin Y. Li. 2003. Moths.", "Yan Wu. 2004. Bats."])[0] == ("Li",)


def cited_authors(entries):
    return [reference.authors for reference in paper_of("Text.", entries).references]


@pytest.mark.parametrize("label", ["[7] ", "7. ", "(7) ", "7 ", "7.", "7) "])
def test_a_label_leaves_the_text(label):
    (reference,) = paper_of("Text.", [f"{label}Li X. Moths. doi:10.1234/ab.5."]).references
    assert (reference.label, reference.text[:5], reference.doi) == ("7", "Li X.", "10.1234/ab.5")


def test_a_lone_leading_number_is_no_label():
    entries = ["3M Company. (2003). Tape.", "Li, X. (2003). Moths.", "Wu, Y. (2003). Bats."]
    assert [reference.label for reference in paper_of("Text.", entries).references] == [""] * 3


FIRST = [
    "Okafor, N. J., Wu, Y., &",
    "Li, X. (2003). Moths at dusk and other ani-",
    "mals. Night, 4,",
]
ENTRIES = [
    [*FIRST, "2. Lagos, Nigeria."],
    ["World Health Organization. (2004). Moths.", "New York, NY: Acme Press."],
    ["Wu, Y. (2005). Bats. In", "Li, X. (Ed.), Night."],
]


@pytest.mark.parametrize(
    "layout",
    [
        lambda n, lines: lines,
        lambda n, lines: [" ".join(lines).replace("- ", "")],
        lambda n, lines: [*lines, ""],
        lambda n, lines: [lines[0], *(f"    {line}" for line in lines[1:])],
        lambda n, lines: [f"    {lines[0]}", *lines[1:]],
        lambda n, lines: [f"[{n}] {lines[0]}", *lines[1:]],
        lambda n, lines: [f"{n + 10}. {lines[0]}", *lines[1:]],
        lambda n, lines: [f"• {lines[0]}", *lines[1:]],
        lambda n, lines: [row for line in lines for row in (line, "")],
    ],
    ids=["flush", "whole", "spaced", "hanging", "indented", "[n]", "n.", "bullets", "double"],
)
def test_each_layout_of_a_list_gives_the_same_entries(layout):
    lines = [line for n, entry in enumerate(ENTRIES, 1) for line in layout(n, entry)]
    found = paper_of("Text.", [each.text for each in split_references(lines)]).references
    assert [each.text for each in found] == [" ".join(e).replace("- ", "") for e in ENTRIES]


def test_wrapped_entries_with_given_names_first():
    lines = [
        "Ngozi Okafor and Xin Li. 2003. Moths at dusk.",
        "Acme Press, San Mateo.",
        "Yan Wu. 2004. Bats. In Proceedings of",
        "Night Biology, pages 1–9.",
        "Karel Berg. Owls and their calls. Night,",
        "4:11–19, 2005.",
        "Maria Park, Anna Novak, and Ben R.",
        "Young. 2006. Frogs. In Night.",
    ]
    assert [each.text[:3] for each in split_references(lines)] == ["Ngo", "Yan", "Kar", "Mar"]


def test_a_page_number_that_opens_a_line_opens_no_entry():
    lines = ["1. Li X. Moths. Night 4:", "12. 2003.", "2. Wu Y. Bats. Night 5:", "19. 2004."]
    assert [each.text[:7] for each in split_references(lines)] == ["1. Li X", "2. Wu Y"]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("A B S T R A C T", "abstract"),
        ("7. REFERENCES:", "references"),
        ("Literature Cited", "references"),
        ("Authors’ contributions", "back"),
        ("Acknowledgments", "back"),
        ("Appendix B: Proofs", "back"),
        ("Reference resolution", "body"),
        ("Abstract syntax", "body"),
        ("Reference", "references"),
    ],
)
def test_a_heading_tells_its_kind(title, kind):
    assert heading_kind(title) == kind
