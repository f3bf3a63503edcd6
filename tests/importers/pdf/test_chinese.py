"""A Chinese paper, in a font that the file does not embed."""

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from tests.support.importers.pdf.printing import (
    ABSTRACT,
    BOLD,
    TITLE,
    Drawn,
    Page,
    body,
    columns,
    in_sections,
    printed,
    read,
    text,
)

SONG = "STSong-Light"
SUMMARY = "我们在十二片沼泽中连续九年统计了飞蛾的数量，并且记录了它们每天开始飞行的时间。"
SENTENCES = [f"在第{n}个观测点，飞蛾大多停留在沼泽的边缘，很少飞向路边的灯光。" for n in range(12)]
WORKS = [
    "王明, 李华. 沼泽中的飞蛾[J]. 湿地, 2012, 21(4): 3-11.",
    "赵军. 蝙蝠[M]. 北京: 湿地社, 2013.",
]


def chinese(words, size=10.5, **style):
    return text(words, size, SONG, wordWrap="CJK", spaceAfter=8, leading=1.5 * size, **style)


def test_it_is_read_whole_and_its_english_front_is_left_out():
    pdfmetrics.registerFont(UnicodeCIDFont(SONG))
    front = [chinese("北方沼泽飞蛾研究", 18), chinese("徐小林，王芳", 13)]
    front += [chinese(f"摘要：{SUMMARY * 3}", 9), text(TITLE, 15, BOLD, spaceAfter=8)]
    front.append(text(f"Abstract: {' '.join(ABSTRACT)}", 9, spaceAfter=20))
    paragraphs = [chinese("".join(SENTENCES[at : at + 6]), firstLineIndent=21) for at in (0, 6)]
    spread = Drawn(34, *((20 * n, 12, sign) for n, sign in enumerate("参考文献")), font=(SONG, 12))
    works = [chinese(f"[{number}] {work}", 9) for number, work in enumerate(WORKS, 1)]
    story = [*front, chinese("1 观测", 14), *paragraphs, spread, *works]
    document = read(printed(story, Page(columns(1))))
    paper = document.paper
    assert (paper.title, paper.authors) == ("北方沼泽飞蛾研究", ("徐小林", "王芳"))
    assert (in_sections(document, "abstract"), body(document)) == ([SUMMARY] * 3, SENTENCES)
    assert [each.title for each in paper.sections] == ["Abstract", "1 观测"]
    assert ([each.text for each in paper.references], document.warnings) == (WORKS, ())
