import pytest

from tests.support.importers.citations.samples import cited, paper_of

REFERENCES = [
    "Lee, L. (1999). Moths.",
    "Lee, L., & Kim, S. (1999). Bats.",
    "Lee, L., Kim, S., & Wu, Y. (1999). Owls.",
    "Müller, A. (2003a). Dusk.",
    "Müller, A. (2003b). Dawn.",
    "Müller, A. (2005). Noon.",
    "van der Berg, K. (2010). Tides.",
    "World Health Organization. (2020). Sleep.",
    "Okafor, N. (in press). Rain.",
    "Park, J. (2001). Frogs.",
    "Park, M. (2001). Toads.",
    "Food and Drug Administration. (2018). Labels.",
    "Darwin, C. (1859/1964). Origins.",
    "O'Neil, P., & Sparck Jones, K. (1988). Terms.",
    "Young, B. (2012). Calls.",
]
LEE, LEE_KIM, LEE_ET_AL = "r1", "r2", "r3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We follow Lee (1999).", [("Lee (1999)", LEE)]),
        ("Das zeigt Youngs (2012) Studie.", [("Youngs (2012)", "r15")]),
        ("So (Lee 1999), so (ibid., 4).", [("Lee 1999", LEE), ("ibid.", LEE)]),
        ("So (Young 2012) und so (vgl. ebd.).", [("Young 2012", "r15"), ("ebd.", "r15")]),
        ("So (ibid.), and ibid. is short (Lee 1999).", [("Lee 1999", LEE)]),
        ("However, Lee and Kim (1999) differ.", [("Lee and Kim (1999)", LEE_KIM)]),
        ("In Lee et al. [1999] it fails.", [("Lee et al. [1999]", LEE_ET_AL)]),
        ("As Lee, Kim, and Wu (1999, p. 4) say.", [("Lee, Kim, and Wu (1999, p. 4)", LEE_ET_AL)]),
        ("Lee and colleagues (1999) agree.", [("Lee and colleagues (1999)", LEE_ET_AL)]),
        ("We use Lee's (1999) measure.", [("Lee's (1999)", LEE)]),
        ("We use Lee’s measure (1999).", [("Lee’s measure (1999)", LEE)]),
        ("Known (see e.g. Lee 1999: 12).", [("Lee 1999", LEE)]),
        ("Known (e.g., Lee & Kim, 1999, pp. 3–4).", [("Lee & Kim, 1999", LEE_KIM)]),
        ("Known (Lee,1999;Young,2012).", [("Lee,1999", LEE), ("Young,2012", "r15")]),
        ("Known (Lee 1999, Young 2012).", [("Lee 1999", LEE), ("Young 2012", "r15")]),
        ("Known [Lee et al., 1999].", [("Lee et al., 1999", LEE_ET_AL)]),
        ("Known (Lee et al 1999).", [("Lee et al 1999", LEE_ET_AL)]),
        ("Known (LEE; KIM, 1999).", [("LEE; KIM, 1999", LEE_KIM)]),
        ("Known (Müller, 2003a, b).", [("Müller, 2003a", "r4"), ("b", "r5")]),
        ("Known (Mueller 2003b; 2005).", [("Mueller 2003b", "r5"), ("2005", "r6")]),
        ("Muller (2003a,b) says.", [("Muller (2003a,b)", "r4"), ("Muller (2003a,b)", "r5")]),
        ("Known (Müller, 2003a–b).", [("Müller, 2003a", "r4"), ("b", "r5")]),
        ("Known (Müller 2003ab).", [("Müller 2003a", "r4"), ("b", "r5")]),
        ("Known (Müller, 2003 a, b).", [("Müller, 2003 a", "r4"), ("b", "r5")]),
        ("Known (Müller 2003a, ch. 2; 2005).", [("Müller 2003a", "r4"), ("2005", "r6")]),
        ("Lee/Kim (1999) differ.", [("Lee/Kim (1999)", LEE_KIM)]),
        ("Lee and her colleagues (1999) agree.", [("Lee and her colleagues (1999)", LEE_ET_AL)]),
        ("As Lee argues (1999: 3), no.", [("Lee argues (1999: 3)", LEE)]),
        ("Lee (1999; Fig. 3) agrees.", [("Lee (1999; Fig. 3)", LEE)]),
        ("Known (Park, M., 2001).", [("Park, M., 2001", "r11")]),
        ("Van der Berg (2010) says.", [("Van der Berg (2010)", "r7")]),
        ("Known (Berg, 2010).", [("Berg, 2010", "r7")]),
        (
            "The World Health Organization (2020) says.",
            [("World Health Organization (2020)", "r8")],
        ),
        ("Known (WHO, 2020).", [("WHO, 2020", "r8")]),
        (
            "(Food and Drug Administration [FDA], 2018)",
            [("Food and Drug Administration [FDA], 2018", "r12")],
        ),
        ("Known (Okafor, in press).", [("Okafor, in press", "r9")]),
        ("Known (M. Park, 2001).", [("M. Park, 2001", "r11")]),
        ("Known (Darwin, 1859/1964).", [("Darwin, 1859/1964", "r13")]),
        ("As O’Neil and Sparck Jones (1988) do.", [("O’Neil and Sparck Jones (1988)", "r14")]),
        ("It holds for English and Young (2012) agrees.", [("Young (2012)", "r15")]),
        ("Lee (1999; see also Young 2012) says.", [("Lee (1999", LEE), ("Young 2012", "r15")]),
    ],
)
def test_citations_are_found_with_their_span_and_reference(text, expected):
    assert cited(paper_of(text, REFERENCES)) == expected


@pytest.mark.parametrize(
    "citation",
    [
        "Park, 2001",
        "Müller, 2003",
        "Müller, 2003c",
        "Lee, 2000",
        "Lee & Novak, 1999",
        "Novak & Young, 2012",
        "Novak and Young, 2012",
        "Novak et al., 2004",
    ],
)
def test_what_fits_no_reference_or_several_stays_unresolved(citation):
    assert cited(paper_of(f"It is known ({citation}).", REFERENCES)) == [(citation, None)]


@pytest.mark.parametrize(
    "text",
    [
        "We sampled in March 2010 (April 2011 for frogs).",
        "The data (2010) came from the survey (Summer 2009).",
        "Between 1999 and 2003, Kenya (1999–2003) grew.",
        "Lee was born (1971) in Kenya.",
        "We used software (Acme Inc., Chicago, 2010).",
        "We plotted it (Plotter 2017, Acme, Boston).",
        "It was shown at a meeting (ACL 2019) in Florence.",
        "We sampled the porbeagle, Lamna nasus (Bonnaterre, 1788).",
        "In Table 3 (2000 samples) Lee had 1999.5 points.",
    ],
)
def test_other_years_are_not_citations(text):
    assert cited(paper_of(text, REFERENCES)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Okafor's method is fast.", [("Okafor", "r9")]),
        ("Unlike Lee and Kim, we count.", [("Lee and Kim", LEE_KIM)]),
        ("Lee et al. count them.", [("Lee et al.", LEE_ET_AL)]),
        ("We follow van der Berg here.", [("van der Berg", "r7")]),
        ("Müller disagrees.", [("Müller", None)]),
        ("Young birds sing, as young birds do.", []),
        ("Young's young birds sing.", [("Young", "r15")]),
        ("We camped in Kruger Park and on Darwin Island.", []),
        ("Okafor (in press) and Lee (2000) agree.", []),
        ("Novak's method is fast.", []),
    ],
)
def test_cited_authors_are_found_without_a_date(text, expected):
    assert cited(paper_of(text, REFERENCES), "name") == expected


@pytest.mark.parametrize(
    ("author", "is_self"),
    [("Yan Wu", True), ("Wu, Yan", True), ("Wu", True), ("Ming Wu", False), ("Yan Novak", False)],
)
def test_any_shared_author_makes_a_self_citation(author, is_self):
    paper = paper_of("Lee et al. (1999) count. Lee et al. agree.", REFERENCES, authors=(author,))
    assert [unit.citation.is_self for unit in paper.citations] == [is_self, is_self]


def test_one_surname_does_not_name_a_team():
    references = ["Cohen, A., Kim, S., & Wu, Y. (2020). Abstracts."]
    assert cited(paper_of("Cohen's κ is high.", references), "name") == []


def test_a_name_shared_by_several_of_the_authors_own_works_is_a_self_citation():
    paper = paper_of("Müller's method is fast.", REFERENCES, authors=("Anna Mueller",))
    assert [(u.citation.reference, u.citation.is_self) for u in paper.citations] == [(None, True)]


@pytest.mark.parametrize(("author", "is_self"), [("Yan Wu", True), ("Lin Wu", False)])
def test_initials_are_checked_where_given_names_come_first(author, is_self):
    references = ["Yan Wu, Lin Lee, and Su Kim. 2003. Owls."]
    paper = paper_of("Wu et al. (2003) count.", references, authors=(author,))
    assert paper.citations[0].citation.is_self == is_self


def test_a_compound_surname_is_matched_for_self_citation():
    paper = paper_of("See van der Berg (2010).", REFERENCES, authors=("Karel van der Berg Jr.",))
    assert paper.citations[0].citation.is_self


def test_the_last_word_of_a_title_is_nobodys_name():
    entry = "Все поэты вконтакте [Электронный ресурс]. – https://example.org/7"
    assert cited(paper_of("Мы выбрали сеть ВКонтакте как источник.", [entry]), "name") == []
