"""Printing invented papers as PDFs, in layouts that a test describes. Measures are in points."""

import io
import random
from dataclasses import dataclass, field

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageBreak, PageTemplate, Paragraph

from annotator.importers.formats.pdf import reader
from annotator.importers.source import Source

WIDTH, HEIGHT, MARGIN, GUTTER = 595, 842, 45, 18
BOLD, ITALIC, SANS, SANS_BOLD = "Times-Bold", "Times-Italic", "Helvetica", "Helvetica-Bold"
CENTRED, RAGGED = {"alignment": TA_CENTER}, {"alignment": TA_LEFT}

TITLE = "Moths of the northern marshes fly later in warm years"
AUTHORS = ("Ngozi Okafor", "Karel van der Berg", "Yan Wu")
ABSTRACT = [
    "We counted moths in twelve marshes for nine years, and noted the hour at which they flew.",
    "In warm years they flew later, and fewer of them were taken by the bats that hunt at dusk.",
    "The change was largest in the smallest marshes, which are also the first to dry out.",
    "We conclude that the hour of flight is a simple sign of the state of a marsh.",
]
SURNAMES = [
    "Abara",
    "Bell",
    "Costa",
    "Dietz",
    "Eklund",
    "Fox",
    "Gupta",
    "Haas",
    "Ito",
    "Joshi",
    "Kovac",
    "Lindt",
]

_SUBJECTS = ("The moths", "Most of the bats", "Our traps", "Few owls", "The older larvae")
_VERBS = ("were counted near", "stayed well away from", "were often seen above", "moved towards")
_PLACES = ("the edge of the marsh", "the lamps along the road", "a row of tall willows")
_TIMES = ("in the first hour", "when the wind had dropped", "on all but the coldest nights")


def prose(paragraphs, seed=0):
    """Paragraphs as lists of sentences, no two of them alike."""
    pick, number = random.Random(seed).choice, iter(range(1000 * seed + 2, 10**6))

    def sentence():
        words = " ".join(map(pick, (_SUBJECTS, _VERBS, _PLACES, _TIMES)))
        return f"{words} at site {next(number)} of the survey."

    return [[sentence() for _ in range(pick((4, 5, 7)))] for _ in range(paragraphs)]


def text(markup, size=10, font="Times-Roman", **style):
    style = {"leading": 1.2 * size, "alignment": TA_JUSTIFY} | style
    return Paragraph(markup, ParagraphStyle("", fontName=font, fontSize=size, **style))


def heading(markup, size=11, font=BOLD, **style):
    style = {"spaceBefore": size, "spaceAfter": size / 2, "keepWithNext": True} | RAGGED | style
    return text(markup, size, font, **style)


def running(paragraphs, **style):
    return [text(" ".join(each), **{"firstLineIndent": 12} | style) for each in paragraphs]


def hanging(entries, size=8, **style):
    return [text(each, size, leftIndent=14, firstLineIndent=-14, **style) for each in entries]


class Drawn(Flowable):
    """Strings at given places in the column: x, height above the flowable's foot, words."""

    def __init__(self, height, *strings, font=("Times-Roman", 10)):
        super().__init__()
        self.height, self.strings, self.font = height, strings, font

    def draw(self):
        self.canv.setFont(*self.font)
        for each in self.strings:
            self.canv.drawString(*each)


def spaced(word):
    """Letters set apart, as in A B S T R A C T."""
    return " ".join(word)


def columns(count, top=70, bottom=780, left=MARGIN, right=WIDTH - MARGIN):
    """Each column's left edge, top, width and bottom. Heights count from the top of the page."""
    width = (right - left - (count - 1) * GUTTER) / count
    return [(left + index * (width + GUTTER), top, width, bottom) for index in range(count)]


@dataclass
class Page:
    """`placed` holds what does not flow: its left edge, top, width and paragraph."""

    columns: list
    placed: list = field(default_factory=list)


def titled(count):
    """A plain first page, with the text in so many columns."""
    return Page(
        columns(count, top=260),
        [
            (45, 70, 505, text(TITLE, 17, BOLD, **CENTRED)),
            (45, 110, 505, text(", ".join(AUTHORS), 11, **CENTRED)),
            (45, 150, 505, text("Abstract", 11, BOLD, **CENTRED)),
            (90, 170, 415, text(" ".join(ABSTRACT), 9)),
        ],
    )


def printed(story, *pages, on_page=None, **options):
    """The last of the pages repeats. `on_page(canvas, number)` draws on each."""

    def template(index, page):
        def draw(canvas, document):
            document.handle_nextPageTemplate(min(index + 1, len(pages) - 1))
            for left, top, width, paragraph in page.placed:
                _, height = paragraph.wrap(width, HEIGHT)
                paragraph.drawOn(canvas, left, HEIGHT - top - height)
            if on_page:
                on_page(canvas, document.page)

        frames = [
            Frame(left, HEIGHT - bottom, width, bottom - top, 0, 0, 0, 0)
            for left, top, width, bottom in page.columns or columns(1)
        ]
        return PageTemplate(str(index), frames, onPage=draw)

    file = io.BytesIO()
    story = story if pages[0].columns else [PageBreak(), *story]
    templates = [template(*each) for each in enumerate(pages)]
    BaseDocTemplate(file, pagesize=(WIDTH, HEIGHT), pageTemplates=templates, **options).build(story)
    return file.getvalue()


def read(data, **fields):
    (document,) = reader.read(Source("paper.pdf", "paper", data, **fields))
    return document


def in_sections(document, kind):
    paper = document.paper
    return [unit.text for unit in paper.sentences if paper.sections[unit.section].kind == kind]


def paper(*story, count=2, later=None, **options):
    pages = titled(count), *(later or [Page(columns(count))])
    return read(printed([heading("1 Introduction"), *story], *pages, **options))


def body(document):
    return in_sections(document, "body")


def flat(paragraphs):
    return [sentence for paragraph in paragraphs for sentence in paragraph]
