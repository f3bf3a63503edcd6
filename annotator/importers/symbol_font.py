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

# With its rarer signs, which a literal reading leaves as they come.
ALL_SYMBOLS = SYMBOL_FONT | {
    0xF000 + ord(code): character
    for codes, characters in (
        ("ABCEHIJKMNORTUVZjv", "ΑΒΧΕΗΙϑΚΜΝΟΡΤΥςΖϕϖ"),
        (" !#%&,./0123456789:;?_{|}", " !#%&,./0123456789:;?_{|}"),
        ('"$*@^~\xa5\xab\xac\xad\xaf\xb2\xb5\xb6\xb8\xb9\xba\xbc', "∀∃∗≅⊥∼∞↔←↑↓″∝∂÷≠≡…"),
        ("\xc4\xc5\xc6\xc7\xc8\xc9\xca\xcc\xcd\xce\xcf\xd1\xd2\xd3\xd4", "⊗⊕∅∩∪⊃⊇⊂⊆∈∉∇®©™"),
        ("\xd5\xd6\xd7\xd8\xd9\xda\xdb\xdc\xde\xe1\xe5\xf1\xf2", "∏√⋅¬∧∨⇔⇐⇒⟨∑⟩∫"),
    )
    for code, character in zip(codes, characters, strict=True)
}
