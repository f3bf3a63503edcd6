import pytest

from annotator.domain.errors import UserError
from annotator.importers.xml import parse_xml, text_of

DOCTYPE = '<!DOCTYPE p SYSTEM "absent.dtd">'


@pytest.mark.parametrize(
    ("doctype", "encoding"), [("", "utf-8"), (DOCTYPE, "utf-8"), (DOCTYPE, "utf-16")]
)
def test_named_characters_come_out_without_their_dtd(doctype, encoding):
    data = f"{doctype}<p>3&ndash;6 <i>&alpha;</i>&nbsp;&amp;&lt;</p>".encode(encoding)
    assert text_of(parse_xml(data)) == "3–6 α &<"


def test_an_entity_that_the_file_defines_as_text_is_spelled_out():
    assert (
        text_of(parse_xml(b'<!DOCTYPE p [<!ENTITY j "Night">]><p><b/>&j; life</p>')) == "Night life"
    )


def test_neither_an_entity_nor_a_dtd_reads_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("outside", "utf-8")
    (tmp_path / "other.dtd").write_text('<!ENTITY b "outside">', "utf-8")
    folder = tmp_path.as_uri()
    data = (
        f'<!DOCTYPE p SYSTEM "{folder}/other.dtd" [<!ENTITY a SYSTEM "{folder}/other.txt">'
        f'<!ENTITY % c SYSTEM "{folder}/other.dtd"> %c;]><p>&a; &b;</p>'
    )
    assert text_of(parse_xml(data.encode())) == "&a; &b;"


def test_entities_that_multiply_are_refused():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(UserError, match="entities expand"):
        parse_xml(f'<!DOCTYPE p [<!ENTITY e0 "moth">{levels}]><p>&e9;</p>'.encode())


def test_deep_nesting_is_refused_with_the_limit():
    with pytest.raises(UserError, match="more than 256 levels"):
        parse_xml(b"<p>" * 300 + b"</p>" * 300)


@pytest.mark.parametrize("data", [b"", b"<p>cut sho", b"<p>a & b</p>", b"\xff\x00\x01"])
def test_broken_xml_gets_a_remedy(data):
    with pytest.raises(UserError, match=r"not well-formed.*again"):
        parse_xml(data)
