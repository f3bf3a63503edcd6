from annotator.domain.latex_table import latex_table


def table(cell, rows=1):
    return latex_table("Moves", "lr", ["Group", "Papers"], [[cell, "1"]] * rows)


def test_signs_stay_text_and_a_wide_table_shrinks():
    text = table("R&D 5% a_b #1 \\é")
    assert r"R\&D 5\% a\_b \#1 {\textbackslash}\'e & 1 \\" in text
    assert text.startswith(r"% Needs \usepackage{booktabs}")
    assert r"\resizebox{\ifdim\width>\linewidth" in text


def test_other_scripts_stay_as_they_are_and_the_file_says_what_they_need():
    for rows in (1, 50):
        text = table("Москва & 北京", rows)
        assert text.count(r"Москва \& 北京") == rows
        assert "XeLaTeX" in text.splitlines()[0]
        assert text.count("{") == text.count("}")
