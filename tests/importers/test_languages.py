"""Sentences, headings, references and citations in the languages that have a file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.language import known_languages
from annotator.domain.section_kinds import sections_named
from annotator.importers.byline import names_in
from annotator.importers.draft import Block
from annotator.importers.formats import text as plain_text
from annotator.importers.headings import part_named
from annotator.importers.lexicon import Vocabulary
from annotator.importers.sentences import Splitter
from annotator.importers.source import Source
from tests.support.importers.citations.samples import cited, paper_of, sentences


def read(text):
    return plain_text.read(Source("paper.txt", "paper", text.encode()))[0].paper


def split(text, language):
    return [text[a:b] for a, b in Splitter(Vocabulary([text], language)).split(Block(text))]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Sie wuchsen im 14. Jahrhundert.| Der Rat tagte am 9. Oktober im Kloster."),
        ("de", "Die 2. Auflage nennt z. B. Weber bzw. Gerber.| Das gilt u. a. für Köln."),
        ("de", "Es waren 14.| Danach kam Heinrich IV. zurück.| Mehr zeigt Tabelle 2.| Frauen nie."),
        ("de", "Er sagte: „Es reicht.“| Dann ging er.| »Wohin?«| Niemand weiß es."),
        ("de", "Im 19./20. Jh. wuchs sie, d. h. Bauern kamen usw.| Die Stadt blieb."),
        ("fr", "Il dit : « C’est fini. »| Pourquoi ?| M. Dupont l’ignore, c.-à-d. Paris aussi."),
        ("fr", "Le lien va de u à v.| L’idée est simple.| Voir p. ex. Martin."),
        ("es", "La Dra. Ruiz vive en EE. UU. desde 1990.| ¿Por qué?| Véase la pág. 3."),
        ("pt", "A Profa. Lima leu o séc. XIX no Brasil.| Não viu o mar.| Lima quer o mar azul."),
        ("it", "Lo dice il dott. Rossi, cfr. Bianchi, pagg. 3 sgg. ecc.| L’idea regge."),
        ("ru", "В 1990-е гг. Москва теряла парки, т. е. Зелени меньше (см. рис. 2).| Так и есть."),
        (
            "ru",
            "Это было в 2015 г.| В работе А. Б. Орлова рост 5 см.| Но в 2016 г. Орлов ушёл.",
        ),
        ("zh", "绿地可以降温。|作用尚不清楚！|为什么？|他说：“不知道。”|本文（见图1。左）综述。"),
        ("zh", "精度为0.95以上.|本文回答“为什么？”的问题．|结果如下。"),
        ("en", "It was Salmonella ser. Dublin.| Vicia villosa Roth. (Fabaceae) was sown."),
    ],
)
def test_sentences_end_as_the_language_has_it(language, text):
    assert split(text.replace("|", ""), language) == [each.strip() for each in text.split("|")]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.sampled_from([*known_languages(), "ja"]),
    st.lists(
        st.sampled_from([*"。！？．.?()（）«»„“[]  ", "z. B.", "14", "绿地", "Die", "г", "L’i"])
    ),
)
def test_splitting_loses_nothing(language, pieces):
    text = " ".join("".join(pieces).split()) or "x"
    parts = split(text, language)
    assert all(part and part == part.strip() for part in parts)
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("title", "part"),
    [
        ("RIFERIMENTI BIBLIOGRAFICI", "references"),
        ("Referencias bibliograficas", "references"),
        ("参 考 文 献：", "references"),
        ("Источники публикаций / References", "references"),
        ("Results / References", None),
        ("Zusammenfassung", "abstract"),
        ("6 Zusammenfassung", "usual"),
        ("Mots-clés", "keywords"),
        ("Anhang B: Fragebogen", "appendix"),
        ("Anhänger der Partei", None),
        ("一、引言", "usual"),
        ("Declaration of competing interest", "back"),
    ],
)
def test_headings_are_known_in_any_language(title, part):
    assert part_named(title) == part


@pytest.mark.parametrize(
    ("language", "words"),
    [
        (
            "de",
            "Zusammenfassung|Schlagwörter|Einleitung|Abb.|Literatur|Die Stadt wuchs sehr rasch.",
        ),
        ("fr", "Résumé|Mots clés|Introduction|Tableau|Bibliographie|La ville a grandi très vite."),
        (
            "es",
            "Resumen|Palabras clave|Introducción|Cuadro|Referencias|La ciudad creció muy rápido.",
        ),
        (
            "pt",
            "Resumo|Palavras-chave|Introdução|Quadro|Referências|A cidade não cresceu depressa.",
        ),
        ("it", "Riassunto|Parole chiave|Introduzione|Tabella|Bibliografia|La città è cresciuta."),
        ("ru", "Аннотация|Ключевые слова|Введение|Рис.|Список литературы|Город рос очень быстро."),
    ],
)
def test_the_parts_of_a_paper_are_found(language, words):
    abstract, keywords, introduction, figure, references, sentence = words.split("|")
    paper = read(
        f"Urbs\n\n{abstract}: {sentence}\n\n{keywords}: urbs, rus\n\n1 {introduction}\n\n"
        f"{sentence} {sentence}\n\n{figure} 1. Roma\n\n2 Roma\n\n{sentence}\n\n"
        f"{references}\n\nOrlen, A. (1999). Urbs. Bonn."
    )
    assert (paper.language, sentences(paper)) == (language, [sentence] * 4)
    assert paper.sections[paper.sentences[0].section].kind == "abstract"
    assert sections_named(paper, "introduction") == {paper.sentences[1].section}
    assert [each.authors for each in paper.references] == [("Orlen",)]


def test_a_chinese_paper_with_broken_lines():
    paper = read(
        "城市绿地研究综述\n\n"
        "张三，李四\n\n"
        "摘 要：本文综述绿地。\n"
        "关键词：绿地；气温\n\n"
        "一、引言\n\n"
        "绿地可以降低城市的气温，这一点已经被许多研究\n"
        "证实[1]。王五 等[2-3]多关注大型公园的降温作\n"
        "用。［1，3］小型绿地的作用尚不清楚！\n\n"
        "图1 公园分布\n\n"
        "二、公园的类型\n\n"
        "公园有大有小。\n\n"
        "参考文献\n\n"
        "[1] 张三, 李四, 等. 绿地与\n"
        "气温[J]. 示例学报, 2015, 4(1): 1-9.\n"
        "[2] 王五. 大型公园[M]. 北京: 示例出版社, 2016.\n"
        "［3］赵六．降温［J］．示例学报，2018，7(2)：3-8．"
    )
    assert (paper.language, paper.authors) == ("zh", ("张三", "李四"))
    assert sentences(paper) == [
        "本文综述绿地。",
        "绿地可以降低城市的气温，这一点已经被许多研究证实[1]。",
        "王五 等[2-3]多关注大型公园的降温作用。［1，3］",
        "小型绿地的作用尚不清楚！",
        "公园有大有小。",
    ]
    assert [link for _, link in cited(paper)] == ["r1", "r2", "r3", "r1", "r3"]
    assert [(each.authors, each.year, each.title) for each in paper.references] == [
        (("张三", "李四"), "2015", "绿地与气温"),
        (("王五",), "2016", "大型公园"),
        (("赵六",), "2018", "降温"),
    ]
    assert sections_named(paper, "introduction") == {paper.sentences[1].section}
    assert paper.citations[0].citation.is_self


def test_german_prose_is_not_taken_for_addresses():
    prose = "Die Zünfte der Stadt Köln wuchsen im Mittelalter. Der Rat tagte im Kloster Altenberg."
    assert len(read(f"Zünfte am Rhein\n\n{prose}\n\nFazit\n\nSo war es.").sentences) == 3


WORKS = [
    "Prado, A.; Lemos, B. Hortas. Revista, v. 4, n. 1, p. 1-9, 2010.",
    "Teles, F. de. Custos. Revista, v. 12, p. 3-8, 2018.",
    "Vieira, C.; Couto, D.; González, E. Efeitos. Revista, v. 9, p. 2-6, 2015.",
    "Иванов И. И., Петров П. П., Орлов А. Б. Парки // Вестник. 2011. № 4. С. 1–9.",
    "张三, 李四, 王五. 绿地[J]. 示例学报, 2012, 4(1): 1-9.",
    "赵和平, 钱七. 公园[M]. 北京: 示例出版社, 2013.",
    "NSC – National Seed Council – Committee on Testing. (2009) Better tests.",
    "EBSA WG. (2014) Manual for seed tests.",
    "Acme Analytics. Relatório anual. 2020.",
    "INSTITUTO DE PESQUISA DAS HORTAS (IPH). Censo. Brasília, 2021.",
    "van Noord, G. (1991). Parsing.",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Melhoram (Prado; Lemos, 2010; Teles, 2018).",
            {"Prado; Lemos, 2010": 1, "Teles, 2018": 2},
        ),
        ("Melhoram (VIEIRA; COUTO; GONZÁLEZ, 2015, p. 3).", {"VIEIRA; COUTO; GONZÁLEZ, 2015": 3}),
        ("Segundo Vieira, Couto e Gonzáles (2015), não.", {"Vieira, Couto e Gonzáles (2015)": 3}),
        ("É assim (Dias, 1950 apud Teles, 2018).", {"Dias, 1950": None, "Teles, 2018": 2}),
        ("Veja a escala (BDI; Teles, 2018).", {"Teles, 2018": 2}),
        ("Isso não contradiz o estudo de Teles (2018).", {"Teles (2018)": 2}),
        ("Superan los de Prado y Lemos (2010).", {"Prado y Lemos (2010)": 1}),
        ("Das folgt aus der Studie von van Noord (1991).", {"van Noord (1991)": 11}),
        (
            "Das zeigen Vieira u. a. (2015, S. 4) für das Jahr 1999.",
            {"Vieira u. a. (2015, S. 4)": 3},
        ),
        ("Это известно [Иванов и др., 2011, с. 5].", {"Иванов и др., 2011": 4}),
        ("正如张三等（2012）所说，绿地降温。", {"张三等（2012）": 5}),
        (
            "绿地降温（赵和平和钱七，2013；孙八，2001）。",
            {"赵和平和钱七，2013": 6, "孙八，2001": None},
        ),
        ("根据Vieira等（2015）的研究，第一年（2012）最热。", {"Vieira等（2015）": 3}),
        ("It was critical (NSC, 2009; EBSA WG, 2014).", {"NSC, 2009": 7, "EBSA WG, 2014": 8}),
        (
            "São muitas (Acme Analytics, 2020; IPH, 2021).",
            {"Acme Analytics, 2020": 9, "IPH, 2021": 10},
        ),
    ],
)
def test_citations_by_name_in_other_traditions(text, expected):
    assert cited(paper_of(text, WORKS)) == [(a, b and f"r{b}") for a, b in expected.items()]


@pytest.mark.parametrize(
    ("entry", "year"),
    [
        (
            "Lima, A. Hortas. Revista, v. 2, 2011. Disponível em: x.org. Acesso em: 20 out. 2022.",
            "2011",
        ),
        (
            "Lima, A. Hortas. Revista, 2020. https://x.org/a/.Acesso em: 2 de dezembro de 2021.",
            "2020",
        ),
        ("Lima, A. Gärten. Bonn 2004. Online: x.org (letzter Zugriff am 12.03.2019).", "2004"),
        ("Lima, A. Jardins. Paris, 2004. Consulté le 3 février 2019.", "2004"),
        ("Орлов А. Б. Парки // Вестник. 2015. URL: x.ru (дата обращения: 12.03.2020).", "2015"),
        ("Lima A. Gardens [Internet]. Leeds; 2004 [cited 2019 Mar 3].", "2004"),
        ("Lima, A. Gardens. Leeds, 2004. Accessed March 3, 2019.", "2004"),
        ("王五. 公园[EB/OL]. (2012-05-16)[2016-02-02]. http://x.cn.", "2012"),
        ("王五. 公园[EB/OL]. [2016-02-02]. http://x.cn.", ""),
        ("LEE A, KIM B. Parks since 1990[J]. Parks, 2008, 23(1): 1998.", "2008"),
    ],
)
def test_a_date_of_access_is_not_the_year(entry, year):
    assert paper_of("Text.", [entry]).references[0].year == year


def test_each_work_under_one_number_is_a_reference():
    entries = [
        "[1] A. Orlen, Coat. Sci. 2011, 4, 10.",
        "[2] For reviews, see: a) C. Quill, Lett. 2013, 8, 21; b) E. Sorn, Lett. 2014, 9, 77.",
        "[3] (a) G. Ulm, Mat. 2015, 1, 5. (b) H. Voss, Mat. 2016, 2, 9. (c) I. Wend, Mat. 2017, 3.",
    ]
    paper = paper_of("It is slow.[1] Two tried.[2a,b] One won.[3b–c, 2b] All agree.[2]", entries)
    links = [paper.references_by_id[link] for _, link in cited(paper)]
    assert [each.label for each in links] == ["1", "2a", "2b", "3b", "3c", "2b", "2a", "2b"]
    assert (links[2].authors, links[2].year) == (("Sorn",), "2014")


def test_the_person_whom_a_paper_is_about_is_no_citation_at_each_mention():
    works = ["Orlen, Ada (1921) Markets. Leeds.", "Orlen, Ada (1923) Town Law. Leeds."]
    text = "Orlen wrote on markets (Orlen 1921). For Orlen the town is a market."
    assert len(cited(paper_of(text, works), "name")) == 2
    paper = paper_of(f"{text} Later Orlen turned to law (Orlen 1923). Here Orlen is brief.", works)
    assert (cited(paper, "name"), len(paper.citations)) == ([], 2)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Ana Prado e Bruno Lemos", ("Ana Prado", "Bruno Lemos")),
        ("José Ortega y Gasset, Ana Prado", ("José Ortega y Gasset", "Ana Prado")),
        ("И. И. Иванов и А. Б. Орлов", ("И. И. Иванов", "А. Б. Орлов")),
        ("Universidade Federal, Ministério Público", ()),
    ],
)
def test_authors_in_other_languages(line, names):
    assert names_in(line) == names


def test_a_gost_entry_gives_its_title():
    entries = ["Орлов, А. Б. Парки и сады [Текст] / А. Б. Орлов. – М. : Пример, 2016. – 200 с."]
    (work,) = paper_of("Text.", entries).references
    assert (work.authors, work.title, work.year) == (("Орлов",), "Парки и сады", "2016")
