"""Works that are cited in footnotes and endnotes."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.platypus import PageBreak

from annotator.importers.assemble import assemble
from annotator.importers.draft import Block, Call, Draft
from annotator.importers.notes.works import Works
from tests.importers.test_word import docx, p
from tests.support.importers.files import cited, read_one, sentences, shown
from tests.support.importers.pdf import printing

BOOK = "Ada Orlen, Bread and Law (Leeds, 1985), p. 12."
ARTICLE = "Bo Pask, ‘Bakers in Court’, Town History, 4 (1992), pp. 1–20."
NOTES = [BOOK, "Ibid., p. 40.", f"{ARTICLE[:-1]}; Orlen, Bread, p. 3.", "Loaves were small."]
# Each stretch of text ends in a mark.
TEXT = ["Guilds set the price.", " Orlen had doubts.", " Court rolls,", " like others, agree."]
CITED = [("¹", "Orlen"), ("²", "Orlen"), ("³", "Pask"), ("³", "Orlen")]
SENTENCES = ["Guilds set the price.¹", "Orlen had doubts.²", "Court rolls,³ like others, agree.⁴"]


def marked(form):
    pairs = enumerate(zip(TEXT, NOTES, strict=True), 1)
    return "".join(words + form.format(n=n, note=note) for n, (words, note) in pairs)


def listed(form):
    return "".join(form.format(n=n, note=escape(note)) for n, note in enumerate(NOTES, 1))


def jats(body, back=""):
    return f"<article><body><sec><p>{body}</p></sec></body><back>{back}</back></article>"


def tei(body):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'


def latex(body):
    return rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"


FILES = {
    "named.md": marked("[^n{n}]") + listed("\n\n[^n{n}]: {note}"),
    "inline.md": marked("^[{note}]"),
    "typed.md": "# Introduction\n\n"
    + marked("^{n}^")
    + "\n\n# Notes"
    + listed("\n\n{n}\\. {note}"),
    "a.tex": latex(marked(r"\footnote{{{note}}}")),
    "end.tex": latex(marked(r"\endnote{{{note}}}")),
    "inline.xml": jats(marked("<fn><p>{note}</p></fn>")),
    "back.xml": jats(
        marked('<sup><xref ref-type="fn" rid="f{n}">{n}</xref></sup>'),
        "<fn-group>{}</fn-group>".format(
            listed('<fn id="f{n}"><label>{n}</label><p>{note}</p></fn>')
        ),
    ),
    "inline.tei.xml": tei("<p>{}</p>".format(marked('<note place="foot">{note}</note>'))),
    "grobid.tei.xml": tei(
        "<div><p>{}</p></div>".format(marked(' <ref type="foot" target="#f{n}">f{n}</ref>'))
        + listed('<note place="foot" n="{n}" xml:id="f{n}"><p>{note}</p></note>')
    ),
    "a.docx": docx(
        p(
            *(
                x
                for n, words in enumerate(TEXT, 1)
                for x in (words, f'<w:r><w:footnoteReference w:id="{n}"/></w:r>')
            )
        ),
        notes=listed('<w:footnote w:id="{n}">' + p("{note}") + "</w:footnote>"),
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_cites_at_the_marks(tmp_path, name):
    document = read_one(tmp_path, {name: FILES[name]})
    assert sentences(document) == SENTENCES
    assert cited(document) == CITED
    assert len(document.paper.citations) == len(CITED)
    assert [each.text for each in document.paper.references] == [BOOK, ARTICLE[:-1]]
    assert shown(document, "footnote") == [f"{n} {note}" for n, note in enumerate(NOTES, 1)]


def printed(*end, notes=()):
    before, after = (printing.running(printing.prose(2, seed)) for seed in (0, 1))
    story = [*before, printing.text(marked("<super>{n}</super>"), firstLineIndent=12), *after, *end]
    page = printing.titled(1)
    page.placed += [(printing.MARGIN, 730 + 10 * n, 480, x) for n, x in enumerate(notes)]
    page.columns = printing.columns(1, top=260, bottom=715)
    later = printing.Page(printing.columns(1))
    return printing.read(
        printing.printed([printing.heading("1 Introduction"), *story], page, later)
    )


@pytest.mark.parametrize("number", ["<super>{}</super> ", "{}. "], ids=["raised", "on the line"])
@pytest.mark.parametrize("heading", ["", "Notes", "References and Notes"])
def test_a_pdf_cites_in_footnotes_or_endnotes(number, heading):
    notes = [printing.text(number.format(n) + x, 8) for n, x in enumerate(NOTES, 1)]
    document = printed(printing.heading(heading), *notes) if heading else printed(notes=notes)
    assert cited(document) == CITED
    assert [each for each in sentences(document) if each in SENTENCES] == SENTENCES
    assert shown(document, "footnote") == [f"{n} {note}" for n, note in enumerate(NOTES, 1)]


@pytest.mark.parametrize("restart", [False, True], ids=["numbered on", "numbered by page"])
def test_footnotes_full_of_names_and_years_are_no_reference_list(restart):
    names, story, pages = iter(["Lind", "Roe", "Ings", "Moss", "Kern", "Dahl"]), [], []
    for at, page in enumerate([printing.titled(1), printing.Page(printing.columns(1))]):
        page.columns = printing.columns(1, top=70 if at else 260, bottom=700)
        for n, words in enumerate(printing.prose(4, at), 1):
            label = n if restart else 4 * at + n
            story.append(printing.text(f"{' '.join(words)}<super>{label}</super>"))
            note = f"A. {next(names)}, Bread (Leeds, 1985), p. 1." if n < 4 else "Ibid., p. 4."
            page.placed.append((45, 710 + 10 * n, 480, printing.text(f"{label}. {note}", 8)))
        story.append(PageBreak())
        pages.append(page)
    found = cited(printing.read(printing.printed(story[:-1], *pages)))
    assert " ".join(name for _, name in found) == "Lind Roe Ings Ings Moss Kern Dahl Dahl"


LIST = "\n\n# References\n\nOrlen, A. (1985). Bread and law.\n\nPask, B. (1992). Bakers in court."


def test_a_paper_that_cites_in_its_text_keeps_its_notes_apart(tmp_path):
    text = f"Prices rose (Orlen 1985).[^1] They fell (Pask 1992).\n\n[^1]: {ARTICLE}{LIST}"
    document = read_one(tmp_path, {"a.md": text})
    assert sentences(document) == ["Prices rose (Orlen 1985).", "They fell (Pask 1992)."]
    assert cited(document) == [("Orlen 1985", "Orlen"), ("Pask 1992", "Pask")]


def test_notes_lead_to_a_bibliography(tmp_path):
    document = read_one(tmp_path, {"a.md": FILES["named.md"] + LIST})
    assert (cited(document), len(document.paper.references)) == (CITED, 2)


def test_a_key_in_a_note_leads_to_its_entry(tmp_path):
    files = {
        "a.tex": latex(
            r"Prices rose.\footnote{See \cite[12]{o}.} They fell.\footnote{Ibid.}\bibliography{a}"
        ),
        "a.bib": "@book{o, author={Ada Orlen}, title={Bread}, year={1985}}",
    }
    assert cited(read_one(tmp_path, files)) == [("¹", "Orlen"), ("²", "Orlen")]


# Each note, and the works that it cites: an author or a title, with the year.
STYLES = {
    "chicago": [
        ("Ada Orlen, Bread and Law (Leeds: Mill Press, 1985), 12.", "Orlen 1985"),
        ("See Ada Orlen, “Guild Fines,” Town History 4, no. 2 (1990): 1–20.", "Orlen 1990"),
        ("Orlen, Bread and Law, 40–41. Prices doubled in 1348, as in York.", "Orlen 1985"),
        (
            "Cy Lind and Bo Pask, eds., Ovens (York: Ings, 2001); Orlen, “Fines,” 3.",
            "Lind 2001, Orlen 1990",
        ),
        ("I thank Ada Orlen, who read this in March 2019.", ""),
        ("Lind and Pask, 44.", "Lind 2001"),
        ("The Bakers Act (1822) ended the assize. Orlen disagrees.", ""),
        ("Di Roe, “Rye,” Grain Blog, March 3, 2020, https://example.org/rye.", "Roe 2020"),
    ],
    "bluebook": [
        ("Ada Orlen, The Law of Bread, 98 Yale L.J. 101, 112 (1985).", "Orlen 1985"),
        ("Id. at 113.", "Orlen 1985"),
        ("See Pask v. Leeds Bakers, 347 U.S. 483, 495 (1954).", "Pask v. Leeds Bakers 1954"),
        ("ADA ORLEN, GUILDS AND COURTS 12 (2d ed. 1999).", "ORLEN 1999"),
        (
            "Orlen, supra note 1, at 104; see also Pask, 347 U.S. at 490.",
            "Orlen 1985, Pask v. Leeds Bakers 1954",
        ),
        ("See supra note 4 and accompanying text.", ""),
        (
            "See, e.g., Cy Lind & Di Roe, Flour, 12 Yale L.J. 1 (2001) (finding so); id. at 4.",
            "Lind 2001",
        ),
        ("See infra Part II.", ""),
    ],
    "oscola": [
        ("Ada Orlen, ‘Bread and Law’ (1985) 48 MLR 1, 4.", "Orlen 1985"),
        ("ibid 7.", "Orlen 1985"),
        ("Pask v Lind [1932] AC 562 (HL).", "Pask v Lind 1932"),
        ("Ada Orlen, Guilds (2nd edn, OUP 1999) 45.", "Orlen 1999"),
        ("Orlen (n 1) 9; Pask (n 3).", "Orlen 1985, Pask v Lind 1932"),
    ],
    "german": [
        ("Vgl. Ada Orlen, Brot und Recht. Eine Geschichte, Köln 1985, S. 12 f.", "Orlen 1985"),
        ("Ebd., S. 40.", "Orlen 1985"),
        ("Dies., Zunft und Zwang, in: Stadtgeschichte 4 (1990), S. 1–20.", "Orlen 1990"),
        ("Pask, Bo/Lind, Cy (Hg.): Der Ofen, 2. Aufl., Bonn 2001.", "Pask 2001"),
        ("Orlen, Brot (wie Anm. 1), S. 3; Pask/Lind, a.a.O., S. 9.", "Orlen 1985, Pask 2001"),
        ("Dies gilt auch für die Mühlen, die 1348 brannten.", ""),
        ("Roe, Di (2005): Roggen und Weizen. Bonn, S. 4.", "Roe 2005"),
        ("Vgl. Roe 2005, S. 8.", "Roe 2005"),
    ],
    "french": [
        (
            "A. Orlen, Le pain et la loi dans les villes du nord, Paris, Seuil, 1985, p. 12.",
            "Orlen 1985",
        ),
        ("Voir B. Pask, « Les boulangers », Annales, 4, 1992, p. 1-20.", "Pask 1992"),
        ("A. Orlen, op. cit., p. 40.", "Orlen 1985"),
        ("Id., Les fours, Lyon, 1999.", "Orlen 1999"),
        ("B. Pask, « Les boulangers », art. cit., p. 3.", "Pask 1992"),
    ],
    "portuguese": [
        ("ORLEN, Ada. Pão e lei. São Paulo: Moinho, 1985. p. 12.", "ORLEN 1985"),
        ("Idem, p. 40.", "ORLEN 1985"),
        ("PASK, Bo; LIND, Cy. Os fornos. Rio de Janeiro: Trigo, 2001.", "PASK 2001"),
        ("ORLEN, op. cit., p. 3.", "ORLEN 1985"),
        ("PASK, Bo, op. cit., p. 3.", "PASK 2001"),
    ],
    "russian": [
        ("Орлен А. Б. Хлеб и закон. М., 1985. С. 12.", "Орлен 1985"),
        ("Там же. С. 40.", "Орлен 1985"),
        ("См.: Паск Б. Пекари в суде // Вопросы истории. 1992. № 4. С. 1–20.", "Паск 1992"),
        ("Орлен А. Б. Указ. соч. С. 3.", "Орлен 1985"),
    ],
    "chinese": [
        ("王明：《面包与法律》，北京：麦田出版社，1985年，第12页。", "王明 1985"),
        ("同上，第40页。", "王明 1985"),
        ("参见李华：《行会》，《城市史》1992年第4期。", "李华 1992"),
        ("王明：《面包与法律》，第3页。", "王明 1985"),
    ],
    "untraced": [("Ibid., p. 4.", "?"), ("Orlen, op. cit., p. 4.", "?")],
}


@pytest.mark.parametrize("style", STYLES)
def test_notes_lead_to_their_works(style):
    works = Works(())
    found = [works.cited_by(Call(0, 0, x, str(n))) for n, (x, _) in enumerate(STYLES[style], 1)]
    names = {x.id: f"{(x.authors or [x.title])[0]} {x.year}" for x in works.added} | {"": "?"}
    assert [", ".join(map(names.get, keys)) for keys in found] == [x for _, x in STYLES[style]]
    assert len({*names.values()}) == len(names)


WORDS = sorted({word for notes in STYLES.values() for note, _ in notes for word in note.split()})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 17), st.lists(st.sampled_from(WORDS))), max_size=4))
def test_any_notes_leave_the_text_whole_and_cite_at_their_marks(notes):
    calls = (Call(at, at, " ".join(words)) for at, words in notes)
    block = Block("It rose. It fell.", calls=(Call(8, 8, BOOK), *calls))
    paper = assemble("p", Draft(content=(block,)))
    assert [x for each in paper.sentences for x in each.text if x.isalpha()] == [*"ItroseItfell"]
    assert all(each.text.isdigit() for each in paper.citations)
