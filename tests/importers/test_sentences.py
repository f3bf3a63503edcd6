import pytest

from annotator.domain.scripts import flat
from tests.support.importers.citations.samples import NUMBERED, paper_of, sentences

REFERENCES = [*NUMBERED, "21. van Noord G. Parsing. 1991."]


@pytest.mark.parametrize(
    "text",
    [
        "It works.|It is fast!|Is it right?|Yes.",
        "See Fig. 3 and Eq. (2), e.g. The Times, i.e. Lee vs. Kim.|Then stop.",
        "It was shown by Lee et al.|We agree with Lee et al. Novak does not say.",
        "Lee et al. (1999) and Kim et al. [3] agree.|So do we.",
        "We thank J. R. Novak and Dr. Wu.|They helped.",
        "We grew E. coli and 24 S. aureus strains at 291 K.|Cells were counted.",
        "It uses K and V.|We prove it in Appendix A.|Sadly, a young rival, named by M. Young, won.",
        "The cat sat by a cat.|Dogs of cat. no. AB12 did not.",
        "They lack vitamin D.|However, they live.",
        "It ran for 10 min.|Samples were dried for 5 min. at most.",
        "It is used in the U.S.|The U.S. Navy agrees.",
        "Moths, bats, etc.|The rest, owls etc. are rare.",
        "The value was 0.05.|3 ml were added to the solution.|mRNA was extracted.|p53 rose.",
        "It depends on x.|Moths differ.",
        "He said “stop.”|Then he left.",
        "It rose (see the box. It is new) and fell.|(This is rare.|It is odd.)|We go on.",
        "It was seen before.^{12,13}|However, it is rare.^{2–9}|Moths differ.",
        "It was seen before.12,13|However, it is rare.",
        "It was seen by Lee et al.^{3} in moths.|It was seen by Kim et al.^{4}|The end came.",
        "It was seen before. [3]|However, it is rare.[4], [5]|Moths differ.",
        "It fails here.|[3] shows why.",
        "It fails here.|van Noord (1991) shows why.",
        "It was seen before. (van Noord, 1991)|However, it is rare.",
        "We used NMR.|^{13}C shifts were small.",
        "1. Count the moths.|Then stop.",
        "Theorem 2 (Lee). All moths fly.|Proof. See Theorem 1.|It is short.",
        "The words a, b, . . . , z are rare.|So are others.",
        "It is in Phys. Rev. Lett. as a letter.|We read it.",
        "It is given on p. 12, no. 4, ca. 1900.|We read it.",
    ],
)
def test_boundaries(text):
    expected = [part.replace("^{", "").replace("}", "") for part in text.split("|")]
    found = sentences(paper_of(text.replace("|", " "), REFERENCES))
    assert list(map(flat, found)) == list(map(flat, expected))


def test_an_ideographic_full_stop_needs_no_space():
    assert sentences(paper_of("蛾が飛ぶ。蛾が止まる。")) == ["蛾が飛ぶ。", "蛾が止まる。"]
