"""What leads do in a simulated study."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule
from lxml import html

from annotator.services.exploring.refresh import refresh
from tests.simulation.model import JOINABLE, KINDS, NEEDS_NO_EVIDENCE, Gold, Label
from tests.simulation.site import OBSERVER
from tests.simulation.state import State, pick, some
from tests.support.studies import run, submit

schemes = st.sampled_from(list(KINDS))
_NEWCOMER = "cleo"


class LeadSteps(State):
    def press(self, page, button, **typed):
        reply = submit(self.site.clients[OBSERVER], page, button, **typed)
        assert reply.status_code in (200, 303), reply.text[-800:]
        return reply

    @initialize(data=st.data(), way=st.sampled_from(["plan", "by hand", "alone"]))
    def begin(self, data, way):
        if way == "plan":
            self.plan(data, per_paper=2, pass_mark=False)
        elif way == "alone":
            self.answer_the_first_question_and_start(some(data, KINDS))
        else:
            for person in ("ann", "bob"):
                self.give(person, ["p0", "p1"], "zones", pick(data, ["blind", "assisted"]))

    def answer_the_first_question_and_start(self, chosen):
        """The other schemes are put aside, and given to nobody when they are brought back."""
        self.site.post("/first-steps", "lead", data={"chosen": chosen})
        self.site.post("/first-steps/start", "lead")
        for scheme in KINDS.keys() - {*chosen}:
            self.site.post(f"/schemes/{scheme}/use")
        self.model.planned, self.model.started = {*chosen}, True
        self.model.joined = self.model.joined if {*JOINABLE} <= {*chosen} else ()
        self.observe()
        given = {(x.person, x.paper, x.scheme) for x in self.model.works()}
        assert given == {("lead", key, scheme) for key in self.model.papers for scheme in chosen}

    @rule(data=st.data(), per_paper=st.integers(1, 2), pass_mark=st.booleans())
    def plan(self, data, per_paper, pass_mark):
        teams = {"zones": some(data, self.model.present)}
        for scheme in ("citations", "hedging"):
            teams[scheme] = teams["zones"] if data.draw(st.booleans()) else []
        form = {f"team:{name}": [self.site.ids[x] for x in team] for name, team in teams.items()}
        form |= {"per_paper": per_paper, "pass_mark": "50" * pass_mark, "repeat_papers": 0}
        self.site.post("/plan", data=form | {"assisted": "", "start": ""})
        self.model.planned = {name for name, team in teams.items() if team}
        self.model.share_teams()
        self.model.started, self.model.pass_mark = True, pass_mark

    def give(self, person, papers, scheme, mode):
        form = {"paper": papers, "person": person, "scheme": scheme, "mode": mode}
        self.site.post("/papers/assign", data=form)

    @rule(data=st.data(), scheme=schemes, mode=st.sampled_from(["", "blind", "assisted"]))
    def assign(self, data, scheme, mode):
        self.give(pick(data, self.model.present), [pick(data, self.model.papers)], scheme, mode)

    @precondition(State.workable)
    @rule(data=st.data())
    def take_back(self, data):
        work = pick(data, self.workable())
        self.site.post(f"/people/assignments/{work.id}/withdraw")
        left = self.site.assignments()
        assert all(left[x.id].state != "open" for x in self.model.asked_with(work) if x.id in left)

    @rule()
    def join_or_part_schemes(self):
        if self.model.joined:
            self.site.post("/joined-schemes/part", data={"scheme": JOINABLE[1]})
            self.model.joined = ()
        else:
            self.site.post("/joined-schemes", data={"scheme": list(JOINABLE)})
            self.model.joined = JOINABLE
            self.model.share_teams()

    @precondition(lambda self: self.model.works(state="handed_in"))
    @rule(data=st.data())
    def reopen(self, data):
        work = pick(data, self.model.works(state="handed_in"))
        done = self.site.attempt(f"/inbox/assignments/{work.id}/reopen")
        assert done == (self.model.is_latest(work) and work.person not in self.model.removed)

    @precondition(lambda self: self.model.gaps())
    @rule(data=st.data(), leave=st.booleans())
    def deal_with_unfinished_work(self, data, leave):
        where, missing = pick(data, self.model.gaps().items())
        form = {"paper": where.paper, "scheme": where.scheme}
        if leave:
            self.site.post("/plan/unfinished/leave", data=form)
            self.model.accepted_gaps[where] = missing
            return
        person = pick(data, self.model.present)
        if self.site.attempt("/plan/unfinished/give", data=form | {"person": person}):
            self.observe()
            assert self.model.works([where.paper], person=person, scheme=where.scheme, state="open")
            self.model.accepted_gaps.pop(where, None)

    @rule(name=st.sampled_from(["ann", "bob", _NEWCOMER]))
    def add_remove_or_bring_back(self, name):
        if name not in self.model.people:
            self.site.add_person(name)
            self.site.post("/people/join", data={"name": name})
            self.model.people.add(name)
        elif name in self.model.removed:
            self.site.post("/people/bring-back", data={"name": name})
            self.site.log_in(name)
            self.model.removed.remove(name)
        else:
            self.site.post("/people/remove", data={"name": name})
            self.model.removed.add(name)

    @precondition(lambda self: self.model.questions)
    @rule()
    def answer_the_oldest_question(self):
        inbox = html.fromstring(self.site.get("/inbox").text)
        address = inbox.xpath("//form[.//button[normalize-space()='Send the answer']]/@action")[0]
        answer = self.words.name()
        self.site.post(address, data={"answer": answer})
        self.model.answers.append((self.model.questions.pop(0), answer))

    @precondition(lambda self: self.model.parked)
    @rule(data=st.data())
    def place_parked_labels(self, data):
        work = self.model.work[pick(data, self.model.parked)[0]]
        texts = {unit: text for text, unit in self.model.units(work).items()}
        fitting = [unit for owner, unit in self.model.parked if owner == work.id and unit in texts]
        assert self.site.attempt(f"/inbox/assignments/{work.id}/place") == bool(fitting)
        for unit in fitting:
            self.model.put(work.id, texts[unit], self.model.parked.pop((work.id, unit)))
            self.model.unsure.discard((work.id, texts[unit]))

    @precondition(lambda self: not self.model.several)
    @rule()
    def allow_several_zones(self):
        page = self.site.get("/schemes/zones/edit/overview")
        assert self.press(page, "Save", multiple="yes").status_code == 303
        self.model.several.add("zones")
        self.model.versions["zones"] += 1

    @rule(data=st.data(), scheme=schemes, merge=st.booleans())
    def rename_or_merge_a_label(self, data, scheme, merge):
        names = self.model.names[scheme]
        label = pick(data, names)
        page = self.site.get(f"/schemes/{scheme}/edit/label?id={label}")
        alike = [x for x in names if (x in NEEDS_NO_EVIDENCE) == (label in NEEDS_NO_EVIDENCE)]
        if merge and len(alike) > 2:
            heir = pick(data, [each for each in alike if each != label])
            if (asked := self.press(page, "Merge", heir=heir)).status_code == 200:
                self.press(asked, "Save the change")
            self.model.merge(scheme, label, heir)
        else:
            names[label] = self.words.name()
            assert self.press(page, "Save", name=names[label]).status_code == 303
        self.model.versions[scheme] += 1

    @rule(data=st.data(), purpose=st.sampled_from(["practice", "pilot", "corpus"]))
    def set_purpose(self, data, purpose):
        key = pick(data, self.model.papers)
        practised = any(self.model.labels[x.id] for x in self.model.works([key], kind="practice"))
        if self.site.attempt("/plan/purpose", data={"paper": key, "purpose": purpose}):
            if self.model.papers[key].purpose != purpose:
                self.model.given_out -= {Gold(key, scheme) for scheme in KINDS}
            self.model.papers[key].purpose = purpose
        else:
            assert practised or any(each.labels for each in self.model.retired)

    @precondition(lambda self: self.model.included("practice"))
    @rule(data=st.data(), scheme=schemes)
    def give_out_practice(self, data, scheme):
        where = Gold(pick(data, self.model.included("practice")), scheme)
        if not self.model.in_scope(where):
            return
        self.decide_some(data, where)
        self.site.post("/plan/practice/give-out", data={"paper": where.paper, "scheme": scheme})
        self.model.given_out.add(where)

    def decide_some(self, data, where):
        units = self.model.in_scope(where)
        for text in some(data, units) if units else ():
            label = self.pick_label(data, where.scheme)
            decision = {"scheme": where.scheme, "unit": self.model.units(where)[text]}
            name = self.model.name(where.scheme, label)
            self.site.post("/api/v1/decisions", json=decision | {"label": name})
            self.model.put(where, text, Label(label))

    @precondition(lambda self: self.model.included())
    @rule(data=st.data(), scheme=schemes)
    def adjudicate(self, data, scheme):
        self.decide_some(data, Gold(pick(data, self.model.included()), scheme))

    @precondition(lambda self: self.model.works(state="handed_in"))
    @rule(data=st.data(), discuss=st.booleans())
    def discuss_or_ask_for_a_second_round(self, data, discuss):
        work = pick(data, self.model.works(state="handed_in"))
        if discuss:
            form = {"paper": work.paper, "scheme": work.scheme}
            self.site.attempt("/plan/discussion/open", data=form)
        else:
            self.site.attempt("/plan/rounds", data={"assignment": work.id, "days": 0})

    @precondition(lambda self: self.model.blind_papers("lead"))
    @rule(data=st.data())
    def look_anyway(self, data):
        key = pick(data, sorted(self.model.blind_papers("lead")))
        self.site.post("/look", "lead", data={"paper": self.model.papers[key].number})

    @rule(scheme=schemes)
    def explore(self, scheme):
        """A search shows nothing of the lead's blind papers, which stay blind."""
        refresh(self.site.project)
        blind = self.model.blind_papers("lead")
        page = self.site.get(f"/explore?scheme={scheme}", "lead").text
        self.observe()
        assert self.model.blind_papers("lead") == blind
        for key in blind:
            assert not [x for x in self.model.papers[key].units["zones"] if x.split()[0] in page]

    @rule(scheme=schemes)
    def train(self, scheme):
        run(self.site.project, "train", "--scheme", scheme)
