"""The same two invented papers, as each kind of reference list gives them."""

import json

LAMPS = "Street lamps and the dawn song of robins"
HEDGES = "Hedges & the wrens that nest in them"

RIS = f"""TY  - JOUR
TI  - Street lamps and the dawn song
 of robins
AU  - Müller, Ada
AU  - van Dijk, Bo
T2  - Ibis
AB  - SECRET abstract.
DA  - 2021/03//
PY  - 2021
DO  - 10.1000/lamp_1
LA  - en
KW  - song
KW  - light
N1  - <p>SECRET note</p>
L1  - files/12/Full Text.pdf
ER  -

TY  - CONF
TI  - {HEDGES}
AU  - Kim, Cy
C3  - Bird Days
PY  - 2019
ER  -
"""

BIBTEX = r"""% Exported today
@string{ibis = "Ibis"}
@Article{same key,
  title = {Street Lamps and the {Dawn} Song of \emph{Robins}},
  author = {M{\"u}ller, Ada and van Dijk, Bo},
  journal = ibis, year = 2021, month = mar,
  doi = {10.1000/lamp\_1},
  language = {en},
  keywords = {song, light},
  abstract = {SECRET abstract, 5% of it.},
  annote = {SECRET note},
  file = {Full Text:C\:\\Users\\SECRET\\12\\Full Text.pdf:application/pdf;Page:a.html:text/html},
}
@inproceedings{same key,
  title = "Hedges \& the wrens that nest in them", author = {Cy Kim},
  booktitle = {Bird Days}, date = {2019-05-01}
}
""".replace("Lamps and the {Dawn} Song of \\emph{R", "lamps and the {dawn} song of \\emph{r")

CSL = json.dumps(
    [
        {
            "id": "http://zotero.org/users/1/items/A",
            "type": "article-journal",
            "title": LAMPS.replace("robins", "<i>robins</i>"),
            "author": [
                {"family": "Müller", "given": "Ada"},
                {"family": "Dijk", "given": "Bo", "non-dropping-particle": "van"},
            ],
            "container-title": "Ibis",
            "DOI": "10.1000/lamp_1",
            "language": "en",
            "keyword": "song, light",
            "abstract": "SECRET abstract.",
            "note": "SECRET note",
            "issued": {"date-parts": [["2021", 3]]},
        },
        {
            "id": 2,
            "type": "paper-conference",
            "title": HEDGES,
            "author": [{"literal": "Cy Kim"}],
            "container-title": "Bird Days",
            "issued": {"raw": "May 2019"},
        },
    ],
    indent=1,
    ensure_ascii=False,
)

ZOTERO = f"""Key,Item Type,Publication Year,Author,Title,Publication Title,DOI,Abstract Note,Date,\
Language,Type,Notes,File Attachments,Automatic Tags
A1,journalArticle,2021,"Müller, Ada; van Dijk, Bo",{LAMPS},Ibis,10.1000/lamp_1,SECRET,2021-03,\
en,,<p>SECRET</p>,/home/SECRET/12/Full Text.pdf; /home/SECRET/13/a.html,song; light
B2,conferencePaper,2019,"Kim, Cy",{HEDGES},Bird Days,,,2019,,,,,
"""

SCOPUS = f"""Authors,Author full names,Author(s) ID,Title,Year,Source title,DOI,Abstract,\
Author Keywords,Correspondence Address,Language of Original Document,Document Type,Source,EID
Müller A.; van Dijk B.,"Müller, Ada (571); van Dijk, Bo (572)",571; 572,{LAMPS},2021,Ibis,\
10.1000/lamp_1,SECRET,song; light,SECRET@example.org,en,Article,Scopus,2-s2.0-1
Kim C.,"Kim, Cy (573)",573,{HEDGES},2019,Bird Days,,,,,,Conference paper,Scopus,2-s2.0-2
"""

OPENALEX = f"""id,doi,title,display_name,publication_year,language,type,abstract,\
authorships.author.display_name,authorships.author.id,primary_location.source.display_name,\
keywords.display_name
https://openalex.org/W1,https://doi.org/10.1000/lamp_1,{LAMPS},{LAMPS},2021,en,article,SECRET,\
Ada Müller|Bo van Dijk,A1|A2,Ibis,song|light
https://openalex.org/W2,,{HEDGES.replace("&", "&amp;")},,2019.0,,conference-paper,,Cy Kim,A3,\
Bird Days,
"""

WEB_OF_SCIENCE = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, A
   van Dijk, B
AF Müller, Ada
   van Dijk, Bo
TI Street lamps and the dawn
   song of robins
SO Ibis
LA en
DT Article
DE song; light
AB SECRET
PY 2021
DI 10.1000/lamp_1
ER

PT C
AF Kim, Cy
TI {HEDGES}
SO Bird Days
DT Proceedings Paper
PY 2019
ER

EF
"""

LISTS = {
    "library.ris": RIS,
    "library.bib": BIBTEX,
    "library.json": CSL,
    "zotero.csv": ZOTERO,
    "scopus.csv": SCOPUS,
    "openalex.csv": OPENALEX,
    "savedrecs.txt": WEB_OF_SCIENCE,
}
