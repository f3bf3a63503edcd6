"""Kinds of journal design, each with the first page, headings and citations that go with it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tests.support.importers.pdf.printing import (
    ABSTRACT,
    AUTHORS,
    BOLD,
    CENTRED,
    HEIGHT,
    ITALIC,
    RAGGED,
    SANS,
    SANS_BOLD,
    TITLE,
    Page,
    columns,
    heading,
    spaced,
    text,
)

SUMMARY = " ".join(ABSTRACT)
ADDRESS = "Department of Biology, University of the Fens, Ely, United Kingdom"
LICENCE = (
    "This is an open access article under the terms of a licence which permits use and "
    "distribution in any medium, provided that the original work is properly cited."
)
GIST = (
    "Moths are food for many animals, and the hour at which they fly decides who will eat them. "
    "Here the authors show that this hour has moved. Their result matters to all who look after "
    "wetlands, because it can be measured with a lamp and a clock."
)
_WORK = "A long account of the moths that were found in the marshes of the north"


@dataclass(frozen=True)
class House:
    """In `cite` and `entry`, {n} is the work's number, {name} its author and {year} its year."""

    pages: list
    headings: tuple[str, str, str]  # of two sections, and of the reference list
    cite: str
    entry: str
    heading: Callable = heading
    body: dict = field(default_factory=dict)
    entry_size: float = 7.5
    after: tuple = ()  # what follows the references
    on_page: Callable | None = None


def small(markup, size=7, font=SANS):
    return text(markup, size, font, **RAGGED)


def byline(between=", ", mark="1", size=11, font="Times-Roman"):
    return small(between.join(f"{name}<super>{mark}</super>" for name in AUTHORS), size, font)


def head(words, top=40, left=45):
    def draw(canvas, number):
        canvas.setFont(SANS, 7)
        canvas.drawString(left, HEIGHT - top, words)
        canvas.drawRightString(550, HEIGHT - top, str(410 + number))

    return draw


def stamped(canvas, number):
    head("OKAFOR ET AL.")(canvas, number)
    canvas.saveState()
    canvas.rotate(-90)
    canvas.setFont(SANS, 4)
    canvas.drawString(-820, 585, "Downloaded from a library on 4 May 2024. See the terms. " * 5)
    canvas.restoreState()


HOUSES = {
    "article information beside the abstract": House(
        [
            Page(
                [(45, 420, 243, 690), (306, 420, 243, 780)],
                [
                    (150, 60, 300, text("Contents lists available at Shelf", 8, **CENTRED)),
                    (150, 80, 300, text("Marsh Ecology and Management", 14, **CENTRED)),
                    (150, 110, 300, text("journal homepage: www.example.org/m", 8, **CENTRED)),
                    (45, 160, 430, small(TITLE, 13.5, "Times-Roman")),
                    (45, 200, 430, byline(mark="a,*", size=10.5)),
                    (45, 222, 430, small(f"<super>a</super> {ADDRESS}", 6.4, ITALIC)),
                    (45, 260, 130, small(f"{spaced('ARTICLE')} &nbsp; {spaced('INFO')}")),
                    (45, 282, 130, small("<i>Article history:</i><br/>Received 3 May 2018", 6.4)),
                    (45, 310, 130, small("<i>Keywords:</i><br/>Moths<br/>Marshes<br/>Dusk", 6.4)),
                    (205, 260, 345, small(spaced("ABSTRACT"))),
                    (205, 282, 345, text(SUMMARY, 7.2, leading=9.6)),
                    (205, 325, 345, text("© 2019 Acme. All rights reserved.", 7.2, alignment=2)),
                    (50, 710, 238, small("* Corresponding author.<br/><i>E-mail:</i> n@x.example")),
                    (45, 745, 243, small("https://doi.org/10.1000/marsh.2019.01<br/>0000-0001/")),
                ],
            ),
            Page(columns(2)),
        ],
        ("1. Introduction", "2. Counts at dusk", "References"),
        " ({name} et al., {year})",
        "{name}, A.B., Roy, C., Sen, D., {year}. " + _WORK + ". Marsh Ecol. 4, 11–19.",
        lambda words: heading(words, 8),
        {"size": 8, "leading": 10.5},
        6.4,
        on_page=head("N. Okafor et al. / Marsh Ecology and Management 12 (2019) 411–419", left=180),
    ),
    "addresses in the foot of the first column": House(
        [
            Page(
                [(45, 380, 243, 640), (306, 380, 243, 770)],
                [
                    (45, 62, 300, small("ORIGINAL PAPER", 9, SANS_BOLD)),
                    (45, 110, 480, small(TITLE, 16, SANS_BOLD)),
                    (45, 160, 480, byline(" · ", size=10, font=SANS_BOLD)),
                    (45, 195, 480, small("Received: 3 May 2018 / Published online: 9 May 2019", 8)),
                    (45, 205, 480, small("© The Author(s) 2019", 8)),
                    (45, 235, 505, small("Abstract", 10, SANS_BOLD)),
                    (45, 248, 505, text(SUMMARY)),
                    (45, 315, 505, text("<b>Keywords</b> Moths · Marshes · Dusk")),
                    (45, 660, 243, text("Communicated by the editor of this section.", 8.5)),
                    (60, 690, 228, text("Ngozi Okafor<br/>n@x.example", 8.5, **RAGGED)),
                    (45, 725, 243, text(f"<super>1</super> {ADDRESS}", 8.5, **RAGGED)),
                ],
            ),
            Page(columns(2, bottom=770)),
        ],
        ("Introduction", "Counts at dusk", "References"),
        " ({name} and Roy {year})",
        "{name} AB, Roy C ({year}) " + _WORK + ". Marsh Ecol 4:11–19. https://doi.org/10.1000/m{n}",
        lambda words: heading(words, 12, SANS_BOLD),
        entry_size=8.5,
        after=(("<b>Publisher’s Note</b> The publisher remains neutral about maps.", 8.5),),
        on_page=head("Marsh Ecology (2019) 12:411–419"),
    ),
    "addresses beside the abstract, and spaced capitals": House(
        [
            Page(
                columns(2, top=470, bottom=730),
                [
                    (45, 70, 300, small(f"{spaced('RESEARCH')} &nbsp; {spaced('ARTICLE')}", 9)),
                    (45, 105, 480, small(TITLE, 18, SANS_BOLD)),
                    (45, 165, 480, byline(" &nbsp;|&nbsp; ", size=12, font=SANS_BOLD)),
                    (45, 210, 150, small(f"<super>1</super>{ADDRESS}")),
                    (45, 250, 150, small(f"<b>Correspondence</b><br/>Ngozi Okafor, {ADDRESS}.")),
                    (45, 310, 150, small("<b>Funding information</b><br/>The Marsh Fund, grant 7")),
                    (220, 210, 330, small("Abstract", 10, SANS_BOLD)),
                    (220, 226, 330, text(SUMMARY, 9, SANS, leading=15)),
                    (220, 330, 330, small(spaced("KEYWORDS"), 7, SANS_BOLD)),
                    (220, 343, 330, small("bats, dusk, marshes, moths, time of flight", 8)),
                    (45, 750, 505, small(f"{LICENCE}<br/>© 2019 The Authors.", 6.5)),
                ],
            ),
            Page(columns(2)),
        ],
        ("1 &nbsp;|&nbsp; INTRODUCTION", "2 &nbsp;|&nbsp; COUNTS AT DUSK", spaced("REFERENCES")),
        " ({name} &amp; Roy, {year})",
        "{name}, A. B., &amp; Roy, C. ({year}). " + _WORK + ". <i>Marsh Ecology</i>, 4, 11–19.",
        lambda words: heading(words, 10 if "|" in words else 8, SANS_BOLD),
        {"size": 8, "font": SANS, "leading": 13},
        after=(("<b>How to cite this article:</b> Okafor N, Wu Y. Moths. Marsh. 2019;12:4.", 8),),
        on_page=stamped,
    ),
    "a bold abstract in the first column, and biographies": House(
        [
            Page(
                [(45, 290, 243, 690), (306, 170, 243, 780)],
                [
                    (70, 65, 455, text(TITLE, 24, **CENTRED)),
                    (45, 135, 505, text(", <i>Member, IEEE</i>, ".join(AUTHORS), 11, **CENTRED)),
                    (45, 170, 243, text(f"<i>Abstract</i>—{SUMMARY}", 9, BOLD)),
                    (45, 255, 243, text("<i>Index Terms</i>—Moths, marshes.", 9, BOLD)),
                    (45, 705, 243, text("Manuscript received May 3, 2018; revised in 2019.", 8)),
                    (45, 715, 243, text(f"The authors are with the {ADDRESS}.", 8)),
                    (150, 795, 400, small("0000-0001 © 2019 Acme. Personal use is permitted.")),
                ],
            ),
            Page(columns(2)),
        ],
        ("I. INTRODUCTION", "II. COUNTS AT DUSK", "REFERENCES"),
        " [{n}]",
        "[{n}] A. B. {name} and C. Roy, “" + _WORK + ",” <i>Marsh Ecol.</i>, vol. 4, May {year}.",
        lambda words: heading(words, 10, "Times-Roman", **CENTRED),
        entry_size=8,
        after=(
            (
                "<b>Ngozi Okafor</b> received a degree in biology from the University of the Fens "
                "in 2009. She now works on the moths and the bats that live in wet places.",
                8,
            ),
        ),
        on_page=head("TRANSACTIONS ON MARSHES, VOL. 12, NO. 4, MAY 2019"),
    ),
    "a margin of notes beside one column": House(
        [
            Page(
                columns(1, top=420, left=200),
                [
                    (200, 75, 350, small("RESEARCH ARTICLE", 10)),
                    (200, 95, 350, small(TITLE, 18, "Times-Roman")),
                    (200, 160, 350, byline(size=9, font=SANS_BOLD)),
                    (200, 182, 350, small(f"<b>1</b> {ADDRESS}", 8)),
                    (200, 240, 350, small("Abstract", 15)),
                    (200, 265, 350, text(SUMMARY, 9.5, SANS, leading=14, **RAGGED)),
                    (36, 400, 145, small(f"<b>Citation:</b> Okafor N, Wu Y (2019) {TITLE}.", 8)),
                    (36, 460, 145, small("<b>Published:</b> May 9, 2019", 8)),
                    (36, 490, 145, small(f"<b>Copyright:</b> © 2019 Okafor et al. {LICENCE}", 8)),
                    (36, 580, 145, small("<b>Data:</b> All of the counts are in the paper.", 8)),
                ],
            ),
            Page(columns(1, left=200)),
        ],
        ("Introduction", "Counts at dusk", "References"),
        " [{n}]",
        "<b>{n}.</b> {name} AB, Roy C. " + _WORK + ". Marsh Ecol. {year}; 4: 11–19. PMID: 12{n}",
        lambda words: heading(words, 12, SANS_BOLD),
        {"leading": 13, **RAGGED},
        8,
        on_page=head("MARSH ONE | https://doi.org/10.1000/marsh.01 May 9, 2019", 815, 36),
    ),
    "a box of significance in the text": House(
        [
            Page(
                [(45, 300, 243, 780), (306, 170, 243, 480)],
                [
                    (45, 60, 480, small(TITLE, 22, SANS_BOLD)),
                    (45, 122, 480, byline(mark="a,1", size=9, font=SANS_BOLD)),
                    (45, 138, 480, small(f"<super>a</super>{ADDRESS}", 6.5)),
                    (45, 152, 480, small("Edited by a member, and approved May 3, 2019", 6.5)),
                    (45, 170, 243, text(SUMMARY, 8, SANS_BOLD, leading=10)),
                    (45, 270, 243, small("moths | marshes | dusk")),
                    (312, 505, 231, small("Significance", 8.5, SANS_BOLD)),
                    (312, 525, 231, text(GIST, 8, SANS_BOLD, leading=10)),
                    (306, 680, 243, small("Author contributions: all wrote the paper.", 6)),
                    (306, 700, 243, small("The authors declare no conflict of interest.", 6)),
                ],
            ),
            Page(columns(2)),
        ],
        ("", "Counts at dusk", ""),
        " ({n})",
        "{n}. {name} AB, Roy C ({year}) " + _WORK + ". <i>Marsh Ecol</i> 4:11–19.",
        lambda words: heading(words, 8.5, SANS_BOLD),
        {"size": 9, "leading": 10},
        6,
        on_page=head("Okafor et al. | May 9, 2019 | vol. 12", 812),
    ),
    "three columns and raised numbers": House(
        [
            Page(
                columns(3, top=250),
                [
                    (45, 60, 340, small("MARSH ECOLOGY", 8, SANS_BOLD)),
                    (45, 75, 340, small(TITLE, 19, BOLD)),
                    (45, 135, 340, byline(size=8.5, font=SANS_BOLD)),
                    (45, 160, 340, small(SUMMARY, 8.5, SANS_BOLD)),
                ],
            ),
            Page(columns(3)),
        ],
        ("", "Counts at dusk", "REFERENCES AND NOTES"),
        "<super>{n}</super>",
        "{n}. {name}, A. B. &amp; Roy, C. " + _WORK + ". <i>Marsh</i> <b>4</b>, 11–19 ({year}).",
        lambda words: heading(words, 8.5 if words.istitle() or "dusk" in words else 6.5, SANS_BOLD),
        {"size": 8.5, "leading": 10.5},
        6,
        on_page=head("Okafor et al., Marsh 12, 411–419 (2019)", 812),
    ),
    "a cover with highlights": House(
        [
            Page(
                [],
                [
                    (45, 50, 200, small("Marsh", 34, SANS_BOLD)),
                    (480, 55, 80, small("Article", 16, SANS_BOLD)),
                    (45, 105, 480, small(TITLE, 18, SANS_BOLD)),
                    (45, 165, 280, small("Graphical abstract", 12, SANS_BOLD)),
                    (370, 165, 180, small("Authors", 12, SANS_BOLD)),
                    (370, 183, 180, small(", ".join(AUTHORS), 10)),
                    (370, 250, 180, small("In brief", 12, SANS_BOLD)),
                    (370, 268, 180, small(GIST, 10)),
                    (45, 500, 280, small("Highlights", 12, SANS_BOLD)),
                    (45, 520, 280, small("• Moths fly later in the years that are warm", 10)),
                    (45, 545, 280, small("• Fewer of them are then taken by the bats", 10)),
                    (100, 760, 300, small("Okafor et al., 2019, Marsh 12, 411–419", 8.5)),
                ],
            ),
            Page(
                columns(2, top=380),
                [
                    (45, 90, 200, small("Article", 14, SANS_BOLD)),
                    (45, 110, 480, small(TITLE, 20, SANS_BOLD)),
                    (45, 175, 480, byline(size=8.5, font=SANS_BOLD)),
                    (45, 188, 480, small(f"<super>1</super>{ADDRESS}", 8)),
                    (45, 250, 480, small("SUMMARY", 8.5, SANS_BOLD)),
                    (45, 270, 505, text(SUMMARY, 10, SANS)),
                ],
            ),
            Page(columns(2)),
        ],
        ("INTRODUCTION", "COUNTS AT DUSK", "REFERENCES"),
        " ({name} et al., {year})",
        "{name}, A.B., Roy, C., and Sen, D. ({year}). " + _WORK + ". Marsh <i>4</i>, 11–19.",
        lambda words: heading(words, 8.5, SANS_BOLD),
        {"size": 8.5, "font": SANS, "leading": 11},
        7,
        on_page=head("Marsh 12, 411–419, May 9, 2019", 812),
    ),
    "a library's cover sheet": House(
        [
            Page(
                [],
                [
                    (150, 70, 400, small("Marsh Studies Quarterly", 14, SANS_BOLD)),
                    (150, 140, 400, small("ISSN: 0000-0001 Journal homepage: www.example.org", 8)),
                    (110, 190, 440, small(TITLE, 17, SANS_BOLD)),
                    (110, 255, 440, small(" &amp; ".join(AUTHORS), 11, SANS_BOLD)),
                    (110, 290, 440, small(f"<b>To cite this article:</b> Wu (2019) {TITLE}", 9)),
                    (110, 330, 440, small(LICENCE.replace("This is", "You have here"), 9)),
                    (140, 400, 300, small("Published online: 09 May 2019.", 9)),
                    (140, 440, 300, small("Submit your article to this journal", 9)),
                    (140, 480, 300, small("Article views: 112", 9)),
                    (110, 780, 400, small("Full terms of access and use can be found online.", 8)),
                ],
            ),
            Page(
                columns(1, top=360, bottom=730, left=90, right=505),
                [
                    (90, 100, 415, small(TITLE, 13, SANS_BOLD)),
                    (90, 135, 415, byline(mark="a", size=10, font=SANS)),
                    (90, 155, 415, small(f"<super>a</super>{ADDRESS}", 8)),
                    (100, 190, 290, small("ABSTRACT", 8, SANS_BOLD)),
                    (100, 201, 290, text(SUMMARY, 8.5, SANS)),
                    (410, 190, 95, small("<b>ARTICLE HISTORY</b><br/>Received 3 May 2018")),
                    (410, 225, 95, small("<b>KEYWORDS</b><br/>Moths; marshes; dusk")),
                    (90, 750, 415, small(f"<b>CONTACT</b> Ngozi Okafor, {ADDRESS}")),
                ],
            ),
            Page(columns(1, left=90, right=505)),
        ],
        ("Introduction", "Counts at dusk", "References"),
        " ({name} {year}, 12)",
        "{name}, Ann B. {year}. “" + _WORK + ".” <i>Marsh Studies Quarterly</i> 4 (2): 11–19.",
        lambda words: heading(words, 11, SANS_BOLD),
        {"size": 10.5, "leading": 13},
        9.5,
        on_page=head("MARSH STUDIES QUARTERLY", left=90),
    ),
}
