"""Penn part-of-speech tags and lemmas.

TextBlob's tagger gives each word its commonest tag in newspaper text, so "we use" comes out as a
pronoun and a noun. The repairs here mend what matters for finding finite verbs.
"""

from collections.abc import Sequence
from functools import lru_cache

from textblob.en import lexicon, parser

from annotator.learning.tokens import CITE, CITED, NUM, SELF, SYM

_FIXED = {CITE: "NNP", SELF: "NNP", NUM: "CD", SYM: "SYM", "i": "PRP", "'s": "POS", "eg": "FW"}
_IRREGULAR_FORMS = """
    be am is are was were been being; have has had having; do does did done; go goes went gone;
    make made; take took taken; give gave given; find found; show shown; build built; see saw seen;
    choose chose chosen; draw drew drawn; know knew known; think thought; seek sought; say said;
    begin began begun; become became; come came; get got; run ran; lead led; hold held; keep kept;
    leave left; write wrote written; prove proven; deal dealt; feel felt; mean meant; fall fell;
    bring brought; break broke broken; arise arose arisen; grow grew grown; bear bore borne;
    understand understood; overcome overcame; undertake undertook undertaken; lay laid; use used;
    analysis analyses; hypothesis hypotheses; corpus corpora; criterion criteria; thesis theses
"""
_IRREGULAR = {
    form: forms[0]
    for line in _IRREGULAR_FORMS.split(";")
    for forms in [line.split()]
    for form in forms
}
_ENDINGS = (
    ("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""),
    ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
)  # fmt: skip
_OPEN_CLASS = ("NN", "VB", "JJ")
_PLURAL_SUBJECTS = frozenset({"we", "i", "they"})
_SINGULAR_SUBJECTS = frozenset({"it", "he", "she", "which", "who"})
_OBJECT_OPENERS = frozenset({"a", "an", "the", "that", "how", "this", "these", "our", "some"})


def tag(words: Sequence[str]) -> list[str]:
    tags = list(map(_usual_tag, words))
    before = -1  # the last word that is not an adverb
    for index, word in enumerate(words):
        if before >= 0 and tags[index].startswith(_OPEN_CLASS) and _can_be_verb(word):
            following = words[index + 1] if index + 1 < len(words) else ""
            tags[index] = _repaired(word, tags[index], words[before], tags[before], following)
        if not tags[index].startswith("RB") and not (
            word == "first" and before >= 0 and words[before] in _PLURAL_SUBJECTS
        ):
            before = index
    return tags


@lru_cache(maxsize=50_000)
def lemma(word: str) -> str:
    """The form without its inflection, where the tagger's word list has one."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("ss") or not _usual_tag(word).startswith(_OPEN_CLASS):
        return word
    stems = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
    stems += [stem[:-1] for stem in stems if len(stem) > 3 and stem[-1] == stem[-2]]
    known = [stem for stem in stems if len(stem) > 2 and _listed(stem).startswith(_OPEN_CLASS)]
    if known:  # the list has misprints ("ordere"), but not their inflections
        return next((stem for stem in known if stem[-1] != "e" or _listed(f"{stem}s")), known[0])
    if not stems or len(word) < 7:
        return word
    # A scientific word that the list lacks: "overgenerates", "reimplemented".
    return stems[0] if word.endswith("s") or stems[0].endswith(("ate", "ise")) else stems[1]


def _listed(word: str) -> str:
    """The word list is American, and our words have British endings."""
    return str(
        lexicon.get(word)
        or lexicon.get("iz".join(word.rsplit("is", 1)))
        or lexicon.get(word.replace("ys", "yz"))
        or ""
    )


@lru_cache(maxsize=50_000)
def _usual_tag(word: str) -> str:
    return _FIXED.get(word) or _listed(word) or str(parser.find_tags([word])[0][1])


@lru_cache(maxsize=50_000)
def _can_be_verb(word: str) -> bool:
    stem = lemma(word)
    forms = (word, stem, f"{stem}d", f"{stem}ed", f"{stem}{stem[-1]}ed", f"{stem[:-1]}ied")
    return _usual_tag(word).startswith("VB") or any(_listed(f).startswith("VB") for f in forms)


def _repaired(word: str, usual: str, before: str, before_tag: str, following: str) -> str:
    """The tag of a word that can be a verb, given its neighbours."""
    past = usual in ("VBD", "VBN") or word.endswith("ed")
    finite = "VBD" if past else "VBP" if word == lemma(word) else "VBZ"
    if usual == "VBG" or word.endswith("ing"):
        return "VBG" if lemma(before) == "be" and following in _OBJECT_OPENERS else usual
    if lemma(word) in ("be", "have", "do") and word != lemma(word):
        return usual
    if lemma(before) in ("be", "have"):
        return "VBN" if past else usual
    if before_tag in ("MD", "TO") or lemma(before) == "do":
        return "VB" if finite == "VBP" and (before_tag != "TO" or usual != "JJ") else usual
    if before in _PLURAL_SUBJECTS or (before in _SINGULAR_SUBJECTS and finite != "VBP"):
        return finite
    if before_tag in ("PRP$", "POS", "JJ") or before in ("a", "an", "the"):
        return "VBN" if past else {"VB": "NN", "VBP": "NN", "VBZ": "NNS"}.get(usual, usual)
    if before_tag.startswith("NN") or before in (NUM, SYM, "this"):
        if past:
            takes_object = following in _OBJECT_OPENERS or before in CITED
            return "VBD" if takes_object and following not in ("by", "in") else "VBN"
        agrees = finite == "VBZ" or before_tag == "NNS" or before in CITED
        if agrees and (usual == "VB" or following in _OBJECT_OPENERS):
            return finite
    return usual
