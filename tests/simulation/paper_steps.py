"""What happens to the papers of a simulated study: import, mending, exclusion and replacement."""

from io import BytesIO

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from tests.simulation.papers import HEADINGS, Manuscript
from tests.simulation.site import OBSERVER
from tests.simulation.state import State, pick
from tests.support.studies import submit

_MOST_PAPERS = 7


class PaperSteps(State):
    def visible_section(self, data, key):
        paper = self.model.papers[key]
        return paper.manuscript.sections[pick(data, [x for x in HEADINGS if x not in paper.hidden])]

    def mend(self, key, edit, who=OBSERVER):
        """Gives its id. What an annotator may only propose, the lead approves."""
        reply = self.site.post("/api/v1/mends", who, json={"paper": key, "edit": edit}).json
        if reply["status"] == "proposed":
            self.site.post(f"/mending/{reply['id']}", data={"approve": ""})
        return reply["id"]

    def change_sentences(self, key, section, start, count, new):
        """Note that `new` stands for `count` sentences of the section."""
        paper = self.model.papers[key]
        for text in section[start : start + count]:
            self.model.retire(key, paper.units["zones"].get(text), text, new)
        section[start : start + count] = new
        self.reread(key)

    def reread(self, key):
        paper = self.model.papers[key]
        paper.units = self.site.units(key)
        sections = paper.manuscript.sections
        shown = [text for name in HEADINGS if name not in paper.hidden for text in sections[name]]
        assert list(paper.units["zones"]) == shown
        sentences = self.site.get(f"/api/v1/papers/{key}").json["sentences"]
        assert [x.get("page") for x in sentences] == [paper.pages.get(x.split()[0]) for x in shown]

    @precondition(lambda self: len(self.model.papers) < _MOST_PAPERS)
    @rule(in_notes=st.booleans())
    def import_paper(self, in_notes):
        key, manuscript = f"p{len(self.model.papers)}", Manuscript.invent(self.words, in_notes)
        self.site.job("/imports", data={"files": (BytesIO(manuscript.markdown()), f"{key}.md")})
        self.note_paper(key, manuscript)
        assert len(self.model.papers[key].units["citations"]) == len(manuscript.cited)

    @rule(data=st.data(), join=st.booleans())
    def split_or_join(self, data, join):
        by_annotator = [(each.paper, each.person) for each in self.workable()]
        key, who = pick(data, by_annotator + [(key, OBSERVER) for key in self.model.papers])
        section = self.visible_section(data, key)
        place = pick(data, range(len(section)))
        text = section[place]
        edit = {"sentence": self.model.papers[key].units["zones"][text]}
        if join and place + 1 < len(section):
            self.mend(key, edit | {"kind": "join"}, who)
            self.change_sentences(key, section, place, 2, [f"{text} {section[place + 1]}"])
        elif len(words := text.partition(" (")[0].split()) > 3:
            at = len(" ".join(words[:2]))
            self.mend(key, edit | {"kind": "split", "at": at + 1}, who)
            self.change_sentences(key, section, place, 1, [text[:at], text[at + 1 :]])

    @rule(data=st.data())
    def join_and_undo(self, data):
        key = pick(data, self.model.papers)
        paper, section = self.model.papers[key], self.visible_section(data, key)
        if len(section) > 1:
            made = self.mend(key, {"kind": "join", "sentence": paper.units["zones"][section[0]]})
            self.mend(key, {"kind": "undo", "mend": made})
            assert self.site.units(key) == paper.units

    @rule(data=st.data())
    def correct_language(self, data):
        """No unit, label or count changes."""
        key = pick(data, self.model.papers)
        address = f"/api/v1/papers/{key}"
        other = "de" if self.site.get(address).json["language"] == "en" else "en"
        self.mend(key, {"kind": "set_language", "language": other})
        assert self.site.get(address).json["language"] == other
        assert self.site.units(key) == self.model.papers[key].units

    @rule(data=st.data())
    def mark_as_fine(self, data):
        """No unit, label or count changes, but the number of flagged papers."""
        key = pick(data, self.model.papers)
        self.site.post("/papers/fine", data={"paper": key})
        assert self.site.get(f"/api/v1/papers/{key}").json["warnings"] == []
        assert (
            f'key={key}"' not in self.site.get("/papers?view=doubtful").text.partition("<tbody")[2]
        )

    @rule(data=st.data())
    def exclude_or_include_section(self, data):
        key = pick(data, self.model.papers)
        paper, heading = self.model.papers[key], HEADINGS[-1]
        sections = self.site.get(f"/api/v1/papers/{key}").json["sections"]
        kind = "include_section" if heading in paper.hidden else "exclude_section"
        index = [each["title"] for each in sections].index(heading)
        self.mend(key, {"kind": kind, "section": index, "reason": "Not wanted"})
        paper.hidden ^= {heading}
        self.reread(key)

    @rule(data=st.data())
    def exclude_or_restore_paper(self, data):
        key = pick(data, self.model.papers)
        paper = self.model.papers[key]
        address = "/papers/restore" if paper.excluded else "/papers/exclude"
        self.site.post(address, data={"paper": key, "reason": "Not wanted"})
        paper.excluded = not paper.excluded

    @rule(data=st.data())
    def replace_by_a_longer_version(self, data):
        self.lengthen(pick(data, self.model.papers), pick(data, HEADINGS), self.words.sentence())

    def lengthen(self, key, heading, sentence):
        manuscript = self.model.papers[key].manuscript
        manuscript.sections[heading].insert(0, sentence)
        file = (BytesIO(manuscript.markdown()), "better.md")
        effect = self.site.job("/paper-versions", data={"paper": key, "files": file})
        assert submit(self.site.clients[OBSERVER], effect, "Replace the paper").status_code == 303
        self.model.papers[key].pages = {}
        self.reread(key)

    @rule(data=st.data(), undo=st.booleans())
    def paste_a_missed_reference(self, data, undo):
        listing = [key for key, each in self.model.papers.items() if not each.manuscript.in_notes]
        key, name = pick(data, listing), self.words.name()
        paper = self.model.papers[key]
        self.lengthen(key, HEADINGS[0], self.words.sentence(name))
        entry = f"{name}, A. 2016. On {name}. Journal of Tests."
        made = self.mend(key, {"kind": "add_references", "text": entry})
        if undo:
            self.mend(key, {"kind": "undo", "mend": made})
        else:
            paper.manuscript.cited.append(name)
        citations = self.site.get(f"/api/v1/papers/{key}").json["citations"]
        assert [bool(x["reference"]) for x in citations if name in x["text"]] == [not undo]
        assert self.site.units(key) == paper.units

    @rule(data=st.data(), way=st.sampled_from(["undo", "make_heading", "start_section"]))
    def lose_a_heading_and_bring_it_back(self, data, way):
        """Meanwhile the method is part of the introduction, for scopes and counts too."""
        key, (first, second) = pick(data, self.model.papers), HEADINGS
        paper = self.model.papers[key]
        if paper.hidden:
            return
        titles = [each["title"] for each in self.site.get(f"/api/v1/papers/{key}").json["sections"]]
        made = self.mend(key, {"kind": "make_text", "section": titles.index(second)})
        apart = paper.manuscript.sections
        paper.manuscript.sections = {first: [*apart[first], second, *apart[second]], second: []}
        self.reread(key)
        self.all_is_as_the_model_says()
        line = paper.units["zones"][second]
        if way == "start_section":
            first_line = paper.units["zones"][apart[second][0]]
            self.mend(key, {"kind": way, "sentence": first_line, "title": second})
            paper.manuscript.sections = {first: [*apart[first], second], second: apart[second]}
            self.reread(key)
            self.all_is_as_the_model_says()
            way = "remove_sentence"
        self.mend(key, {"kind": way} | ({"mend": made} if way == "undo" else {"sentence": line}))
        self.model.retire(key, line, second, [])
        paper.manuscript.sections = apart
        self.reread(key)

    @rule(data=st.data())
    def make_a_subheading_and_undo(self, data):
        key = pick(data, self.model.papers)
        paper = self.model.papers[key]
        line = paper.units["zones"][pick(data, paper.manuscript.sections[HEADINGS[0]])]
        made = self.mend(key, {"kind": "make_heading", "sentence": line, "end": 1, "level": 3})
        moved = self.mend(key, {"kind": "set_level", "section": 1, "level": 2})
        for each in (moved, made):
            self.mend(key, {"kind": "undo", "mend": each})
        assert self.site.units(key) == paper.units

    @precondition(lambda self: any(each.labels for each in self.model.retired))
    @rule(move=st.booleans())
    def review_the_last_mend(self, move):
        old = next(each for each in reversed(self.model.retired) if each.labels)
        paper = self.model.papers[old.paper]
        waits = any(not since >= {*old.successors} for since in self.outdated(old))
        if not waits or not all(text in paper.units["zones"] for text in old.successors):
            return
        targets = [paper.units["zones"][text].partition("/")[2] for text in old.successors]
        form = {"unit": old.id.partition("/")[2]} | (
            {"move": "", "target": targets} if move else {}
        )
        if self.site.attempt(f"/mending/papers/{paper.number}", data=form):
            for owner, label in old.labels.items():
                for text in old.successors * move:
                    if text not in old.outdated.get(owner, ()):
                        self.model.labels[owner].setdefault(text, label)
            old.labels = {}

    @staticmethod
    def outdated(old):
        return [old.outdated.get(owner, set()) for owner in old.labels]
