"""The Symbol font, in which Word sets Greek letters and signs, also in the PDFs that it saves."""

# Word gives them as private characters: 0xF000 plus their code in the font.
SYMBOL_FONT = {
    0xF000 + ord(code): character
    for codes, characters in (
        ("abcdefghiklmnopqrstuwxyz", "αβχδεφγηικλμνοπθρστυωξψζ"),
        ("DFGLPQSWXY", "ΔΦΓΛΠΘΣΩΞΨ"),
        ("()+-<=>[]\xa2\xa3\xae\xb0\xb1\xb3\xb4\xbb", "()+−<=>[]′≤→°±≥×≈"),
    )
    for code, character in zip(codes, characters, strict=True)
}
