"""A sentence as normalised words, alike for running text and pre-tokenised corpora.

Words are in lower case with British endings. Capitals are placeholders: CITE for a run of
citations, SELF for a run that has a self-citation, NUM for a number or cross-reference and SYM
for mathematics. Brackets around citations are dropped, as some corpora have lost them. Chinese has
no spaces, so each of its characters is a word, and the models' pairs of words are its words.
"""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from annotator.domain.language import HAN
from annotator.domain.paper import Citation
from annotator.domain.scripts import flat

CITE, SELF, NUM, SYM = "CITE", "SELF", "NUM", "SYM"
CITED = (CITE, SELF)

_TOKEN = re.compile(
    r"""(?!(?i:cannot))[a-zA-Z]++(?=[ ,])  # most words, which the rest would find more slowly
      | (?i:\b(?:e\.\s?g|i\.\s?e|cf|etc|vs)\b\.?)
      | (?i:can(?=not\b)|[a-z]{1,6}(?=n['’]t\b)|n['’]t\b|['’]s\b)
      | \d+(?:[.,]\d+)*(?![^\W\dHAN])
      | [HAN] | [^\WHAN]+(?:-[^\WHAN]+)*
      | [,;:()\[\]?%=<>+±×≤≥∈→，；：（）？] | ``|["“]""".replace("HAN", HAN),
    re.VERBOSE,
)
_NAME = r"(?:(?:van|von|de|der|den)\s){0,2}[A-Z][^\W\d_]{1,25}(?:-[^\W\d_]{1,25})?"
_NOT_A_NAME = (
    r"(?!(?:However|Recently|Similarly|Finally|Also|Thus|First|Second|Third|Later|In|Since|Until|By|From|Between|Before|After|During|The|Of|For|And|Table|January"
    r"|February|March|April|May|June|July|August|September|October|November|December)\b)"
)
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
# Tables mark only the citation to be labelled, and give its context as plain text.
_UNMARKED = re.compile(
    rf"\b{_NOT_A_NAME}(?:(?:{_NAME}\s?,\s){{1,4}}(?:{_NAME}\s)?(?:and|&)\s{_NAME}"
    rf"|{_NAME}(?:\s(?:and|&)\s{_NAME}|,?\set\.?\sal\b\s?\.?)?)\s?,?\s?"
    rf"(?:[(\[]\s?{_YEAR}\s?[)\]]|[(\[]?\s?{_YEAR})"
    r"|\[\s?[1-9]\d{0,2}(?:\s?[,–-]\s?\d{1,3}){0,20}\s?\]"
)
_YEAR_OR_BRACKET = re.compile(r"19\d\d|20\d\d|\[")  # each has one, and this is far quicker
_AMERICAN = re.compile(r"(?<=\w{3})([iy])z(?=e[dsr]?$|ing$|ations?$)")
_RESPELT = {"n't": "not", "ca": "can", "wo": "will", "[": "(", "]": ")", "``": '"', "“": '"'}
_RESPELT |= dict(zip("，；：（）？", ",;:()?", strict=True))
_ONE_LETTER_WORD = re.compile(rf"[a-zà-ÿа-џ{HAN}]")  # such as "é" and "и". Greek ones are symbols
_LEAD_INS = frozenset({",", ";", "(", ")", "and", NUM})


class Token(NamedTuple):
    word: str
    start: int
    end: int
    citations: tuple[str, ...] = ()  # the ids of the marked citations that it stands for
    cited: int = 0  # how many works it cites, marked or not


_token = partial(tuple.__new__, Token)  # twice as quick as `Token`


def tokenise(text: str, citations: Sequence[Citation] = ()) -> list[Token]:
    text = flat(text)  # CO₂ is the word that a table or an older paper spells CO2
    tokens: list[Token] = []
    position = 0
    for cited in _cited_tokens(text, citations):
        tokens += _plain_tokens(text, position, cited.start)
        _append_citation(tokens, cited)
        position = cited.end
    tokens += _plain_tokens(text, position, len(text))
    return _without_citation_brackets(tokens)


@lru_cache(maxsize=50_000)
def normalise(written: str) -> str:
    if written in ("CREF", "EQN"):  # the placeholders of SciXML
        return NUM if written == "CREF" else SYM
    if written[0].isdigit():
        return NUM
    word = re.sub(r"[.\s]", "", written.lower()).replace("’", "'")
    is_letter = len(word) == 1 and word.isalpha() and not _ONE_LETTER_WORD.match(word)
    if word in "=<>+±×≤≥∈→" or "_" in word or is_letter:
        return SYM
    return sys.intern(_RESPELT.get(word) or _AMERICAN.sub(r"\1s", word))


def _plain_tokens(text: str, start: int, end: int) -> list[Token]:
    found = _TOKEN.finditer(text, start, end)
    return [_token((normalise(match[0]), match.start(), match.end(), (), 0)) for match in found]


def _cited_tokens(text: str, citations: Sequence[Citation]) -> list[Token]:
    """One token for each stretch of overlapping citations."""
    marked = [Token(SELF if e.is_self else CITE, e.start, e.end, (e.id,), 1) for e in citations]
    found = _UNMARKED.finditer(text) if _YEAR_OR_BRACKET.search(text) else ()
    unmarked = [Token(CITE, *match.span()) for match in found]
    tokens: list[Token] = []
    for token in sorted(marked + unmarked, key=lambda each: each.start):
        if tokens and token.start < tokens[-1].end:
            tokens[-1] = _joined(tokens[-1], token)
        else:
            tokens.append(token)
    return [token._replace(cited=max(token.cited, 1)) for token in tokens]


def _joined(first: Token, second: Token) -> Token:
    return Token(
        SELF if SELF in (first.word, second.word) else CITE,
        first.start,
        max(first.end, second.end),
        first.citations + second.citations,
        first.cited + second.cited,
    )


def _append_citation(tokens: list[Token], cited: Token) -> None:
    """Join the citation to the one before, when only punctuation or "and" is between them."""
    for back in range(1, min(len(tokens), 5) + 1):
        word = tokens[-back].word
        if word in CITED:
            between = [token.word for token in tokens[len(tokens) - back + 1 :]]
            # In "(Lee 1999), and Kim (2001) found", a new clause begins after the bracket.
            if ")" not in between or len(between) == 1:
                tokens[-back:] = [_joined(tokens[-back], cited)]
                return
        if word not in _LEAD_INS:
            break
    tokens.append(cited)


def _without_citation_brackets(tokens: Sequence[Token]) -> list[Token]:
    return [
        token
        for index, token in enumerate(tokens)
        if not (token.word == "(" and index + 1 < len(tokens) and tokens[index + 1].word in CITED)
        and not (token.word == ")" and index > 0 and tokens[index - 1].word in CITED)
    ]
