"""How long search and the citation index take to answer, as whole pages, at 1,000 papers.

python -m benchmarks.exploring [--quick]

The papers are generated: words and cited works are drawn by Zipf's law, as in real text. Every
unit has a guess, and a fifth of the papers have two annotators' labels.
"""

import gc
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from annotator.domain.document import Document, ImportedLabel, Reading
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.accounts.logins import add_user
from annotator.services.accounts.tokens import new_api_token
from annotator.services.admin.project_folder import create_project
from annotator.services.core.papers import list_papers
from annotator.services.core.project import Project
from annotator.services.core.schemes import list_schemes
from annotator.services.exploring.refresh import refresh
from annotator.services.importing.imports import import_readings
from annotator.services.labelling.suggestions import dump_suggestions
from annotator.storage.papers import load_paper
from annotator.storage.tables.learning import StoredSuggestions
from annotator.web.app import create_app
from benchmarks.harness import command_line, timed

TARGET = 200  # milliseconds
REPEATS = 9
COMMON = ["the", "of", "and", "in", "to", "a", "is", "we", "that", "for", "with", "this"]
HEADINGS = ["Introduction", "Related work", "Method", "Results", "Discussion", "Conclusion"]
PARAGRAPHS, SENTENCES, WORDS, REFERENCES = 6, 5, 24, 45  # in a section, a paragraph, and so on


class Library:
    def __init__(self) -> None:
        self.draw = random.Random(0)
        letters, shares = "etaoinsrhldcumfpgwybvkxjqz", range(26, 0, -1)
        self.words = COMMON + [
            "".join(self.draw.choices(letters, shares, k=self.draw.randint(4, 11)))
            for _ in range(60_000)
        ]
        self.chances = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self.works = [(self.draw.choice(self.words[:9000]), self.text(8)) for _ in self.words]

    def text(self, length: int) -> str:
        return " ".join(self.draw.choices(self.words, cum_weights=self.chances, k=length))

    def reference(self, number: int, work: int) -> Reference:
        name, title = self.works[work]
        year, doi = str(1990 + work % 30), f"10.1000/{work:06}" * self.draw.randint(0, 1)
        text = f"{name.title()}, A. {year}. {title}. Journal of {name}, {work % 90}, {work}."
        return Reference(f"r{number}", text, (name.title(),), year, title, doi)

    def paper(self, number: int) -> Paper:
        cited = self.draw.choices(range(len(self.works)), cum_weights=self.chances, k=REFERENCES)
        references = tuple(self.reference(*each) for each in enumerate(dict.fromkeys(cited), 1))
        sentences, citations = count(1), count(1)

        def sentence() -> Sentence:
            text, id = self.text(WORDS), f"s{next(sentences)}"
            if self.draw.random() > 0.35:
                return Sentence(id, f"{text}.")
            span, reference = (len(text) + 1, len(text) + 4), self.draw.choice(references)
            citation = Citation(f"c{next(citations)}", *span, reference.id)
            return Sentence(id, f"{text} [1].", (citation,))

        def paragraph() -> Paragraph:
            return Paragraph(tuple(sentence() for _ in range(SENTENCES)))

        sections = (
            Section(each, tuple(paragraph() for _ in range(PARAGRAPHS))) for each in HEADINGS
        )
        name, title = self.works[number]
        return Paper(
            f"p{number}", title, (name.title(),), 1990 + number % 30, tuple(sections), references
        )

    def readings(self, papers: int, schemes: list[Scheme]) -> Iterator[Reading]:
        for number in range(papers):
            paper = self.paper(number)
            labels = tuple(
                ImportedLabel(unit.id, label, person)
                for scheme in (schemes if number % 5 == 0 else ())
                for unit in paper.units(scheme.unit)
                for label in [self.draw.choice(scheme.names)]
                for person in ("first", "second")
            )
            yield Reading(paper.id, (Document(paper, "text", labels),))


def fill(project: Project, library: Library, papers: int) -> None:
    schemes = list_schemes(project)
    report = import_readings(project, library.readings(papers, schemes))
    assert not report.failures, report.failures
    for row in list_papers(project):
        with project.database.write() as session:
            for scheme in schemes:
                guesses = [
                    Suggestion(unit.id, (Guess(library.draw.choice(scheme.names), 0.5),))
                    for unit in load_paper(session, row.id).units(scheme.unit)
                ]
                origin = {"source": "full", "training_id": 1, "model": "default", "saw": []}
                json = dump_suggestions(guesses)
                session.add(
                    StoredSuggestions(paper_id=row.id, scheme=scheme.name, json=json, **origin)
                )


def pages(library: Library) -> dict[str, str]:
    """Each address takes the number of a page, so that no repeat is answered from a cache."""
    search, rare = "/explore?page={}&scheme=", library.words[400]
    return {
        "Search: everything, with the charts": f"{search}zones",
        "Search: a rare word": f"{search}zones&q={rare}",
        "Search: the commonest word": f"{search}zones&q=the",
        "Search: a phrase of common words": f"{search}zones&q=" + quote('"of the"'),
        "Search: four words, and any ending": f"{search}zones&q=we+is+that+{rare[:2]}*",
        "Search: word, label and section": f"{search}zones&q={rare}&label=AIM&section=results",
        "Search: an annotator's labels": f"{search}zones&q=the&annotator=first",
        "Search: citations": f"{search}citations&q={rare}&label=Weak",
        "Index: all works": "/explore/works?page={}",
        "Index: the most criticised": "/explore/works?page={}&order=contrastive",
        "Index: finding a work": f"/explore/works?q={library.works[7][0]}",
        "Index: finding by the commonest word": "/explore/works?page={}&q=the",
        "Index: who criticises the most cited": "/explore/works/1/0?page={}&stance=contrastive",
    }


def measure(project: Project, library: Library) -> None:
    add_user(project, "lead", "lead", None)
    client = create_app(project).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {new_api_token(project, 'lead')}"
    client.post("/explore/include")  # or papers that the lead may yet label would be left out
    gc.freeze()  # as the server does
    print(f"Median and slowest of {REPEATS}, in ms. The target is {TARGET}.")
    for name, address in pages(library).items():
        assert client.get(address.format(1)).status_code == 200, address  # compiles the template
        times = [timed(client.get, address.format(page)) for page in range(1, REPEATS + 1)]
        median = statistics.median(times)
        print(f"  {name:40} {median:5.0f} {max(times):5.0f}{'  missed' * (median > TARGET)}")


def main() -> None:
    papers, library = 50 if command_line(__doc__, "50 papers").quick else 1000, Library()
    with TemporaryDirectory() as folder, closing(create_project(Path(folder))) as project:
        fill(project, library, papers)
        began = time.perf_counter()
        refresh(project)
        print(f"Making {papers:,} new papers searchable: {time.perf_counter() - began:.1f} s")
        measure(project, library)


if __name__ == "__main__":
    main()
