"""Finding sentence boundaries with NLTK's Punkt."""

from nltk.tokenize.punkt import PunktSentenceTokenizer


def split(text: str) -> list[tuple[int, int]]:
    return list(PunktSentenceTokenizer().span_tokenize(text))
