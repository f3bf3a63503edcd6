"""What the steps and the checks of a simulated study share: the site, the model, and choosing."""

import secrets
from contextlib import closing

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine

from annotator.services.admin.project_folder import create_project
from annotator.services.importing.imports import import_paths
from annotator.services.schemes.scheme_files import new_scheme
from tests.simulation.model import Model, Paper
from tests.simulation.papers import Manuscript, Words
from tests.simulation.site import OBSERVER, Site

FIRST_PAPERS = ("p0", "p1", "p2", "p3")
PRINTED = "p3"  # it is a PDF
# A few labels of each scheme, so that people often agree. The zones are in their scheme's order.
LABELS = {
    "zones": {"aim": "AIM", "own": "OWN", "basis": "BASIS", "other": "OTHER"},
    "citations": {"neut": "Neut", "puse": "PUse", "weak": "Weak", "pbas": "PBas"},
    "hedging": {"hedged": "hedged", "boosted": "boosted", "plain": "plain"},
}


def make_template(folder):
    """The project that every study starts from. Reading papers takes a process, so it is shared."""
    words = Words()
    files = [folder / f"{key}.{'pdf' if key == PRINTED else 'md'}" for key in FIRST_PAPERS]
    for file in files:
        manuscript = Manuscript.invent(words)
        file.write_bytes(manuscript.pdf() if file.stem == PRINTED else manuscript.markdown())
    with closing(create_project(folder / "template")) as project:
        import_paths(project, files)
        new_scheme(project, "hedging", "sentence", list(LABELS["hedging"].values()))
    return folder / "template"


class State(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.site = Site(template, template.with_name(secrets.token_hex(4)))
        self.model = Model(names={scheme: dict(names) for scheme, names in LABELS.items()})
        self.words, self.outbox = Words(), []
        self.site.add_person(OBSERVER, "lead")
        for name, role in (("lead", "lead"), ("ann", "annotator"), ("bob", "annotator")):
            self.site.add_person(name, role)
            self.model.people.add(name)
        for key in FIRST_PAPERS:
            manuscript = Manuscript.invent(self.words)
            if key == PRINTED:
                self.part_sentences(key, manuscript)
            self.note_paper(key, manuscript)
        self.model.papers[PRINTED].pages = self.model.papers[PRINTED].manuscript.pages()

    def part_sentences(self, key, manuscript):
        """A PDF's lines run on where no full stop ends them."""
        read = self.site.units(key)["zones"]
        for first, second in manuscript.sections.values():
            edit = {"kind": "split", "sentence": read[f"{first} {second}"], "at": len(first)}
            self.site.post("/api/v1/mends", json={"paper": key, "edit": edit})

    def teardown(self):
        self.site.close()

    def note_paper(self, key, manuscript):
        number = self.site.paper_rows()[key].id
        self.model.papers[key] = Paper(number, manuscript, self.site.units(key))
        self.observe()

    def observe(self):
        self.site.catch_up()
        self.model.work = self.site.assignments()
        self.model.drawn = {scheme: self.site.drawn(scheme) for scheme in self.model.sample_sizes}
        for key, row in self.site.paper_rows().items():
            if key in self.model.papers:
                self.model.papers[key].in_sample = row.in_sample

    def pick_label(self, data, scheme):
        ids = {
            pick(data, self.model.names[scheme]) for _ in range(1 + (scheme in self.model.several))
        }
        return ";".join(sorted(ids))

    def workable(self):
        """Open work that its owner can reach."""
        return [
            each
            for each in self.model.works(state="open")
            if each.kind != "queue" and self.model.wanted(each) and self.model.is_latest(each)
            if each.person in self.model.present
        ]


def pick(data, choices):
    return data.draw(st.sampled_from(list(choices)))


def some(data, choices, least=1):
    return data.draw(st.lists(st.sampled_from(list(choices)), min_size=least, unique=True))
