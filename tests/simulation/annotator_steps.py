"""What annotators do in a simulated study."""

from itertools import product
from urllib.parse import urlsplit

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from tests.simulation.model import KINDS, Label
from tests.simulation.state import State, pick, some
from tests.support.studies import operation, page_words

has_work = precondition(State.workable)


def private_mark(work_id):
    """It stands in every note and question, so that a page that shows one can be told."""
    return f"private{work_id}x"


class AnnotatorSteps(State):
    def may_wait(self, work):
        return self.model.pass_mark or work.kind == "practice"

    def open_desk(self, work):
        """Whether it opened. Only practice may hold it back: one not passed, or not ready."""
        reply = self.site.get(f"/desk/{work.id}", work.person, (200, 403))
        assert reply.status_code == 200 or (self.may_wait(work) and "practice" in page_words(reply))
        return reply.status_code == 200

    def operation_on(self, data, work, text, evidence=True):
        label = Label(self.pick_label(data, work.scheme), evidence)
        sent = operation(
            self.model.units(work)[text],
            self.model.name(work.scheme, label.id),
            work.scheme,
            assignment=work.id,
            scheme_version=self.model.versions[work.scheme],
            evidence=text.split()[0] if evidence else None,
            note=private_mark(work.id),
        )
        return work.id, label, sent

    def send(self, work_id, label, sent):
        model, work = self.model, self.model.work[work_id]
        reply = self.site.post("/api/v1/labels", work.person, json={"operations": [sent]})
        [answer] = reply.json["results"]
        text = next((x for x, unit in model.units(work).items() if unit == sent["unit"]), None)
        fits = text and work.state == "open" and not model.papers[work.paper].excluded
        if fits and not (self.may_wait(work) and "practice" in answer.get("reason", "")):
            assert answer["status"] == "saved", answer
            model.put(work_id, text, label)
            model.unsure.discard((work_id, text))
        else:
            assert answer["status"] == "parked", answer
            model.parked[work_id, sent["unit"]] = model.heir(label)

    def hand_in_work(self, work):
        done = self.site.attempt(f"/api/v1/assignments/{work.id}/hand-in", work.person)
        assert done == self.check_hand_in(work, self.is_complete)

    def is_complete(self, work):
        labels = self.model.current(work).items()
        return all(label.complete for text, label in labels if text in self.model.wanted(work))

    def is_finished(self, work):
        model, labels = self.model, self.model.current(work)
        return not any(owner == work.id for owner, _ in model.parked) and all(
            x in labels and labels[x].complete and (work.id, x) not in model.unsure
            for x in model.wanted(work)
        )

    def check_hand_in(self, work, is_ready):
        """A pass is handed in whole if all of it is ready. Gives whether it was."""
        before, together = self.model.work, self.model.asked_with(work)
        self.model.work = self.site.assignments()
        handed_in = {x for x in before.values() if self.model.work[x.id].state != x.state}
        passes = [together, [work]] if self.may_wait(work) else [together]
        assert handed_in in [{*each} if all(map(is_ready, each)) else set() for each in passes]
        return bool(handed_in)

    @has_work
    @rule(data=st.data(), evidence=st.booleans(), hand_in=st.booleans())
    def label_some(self, data, evidence, hand_in):
        work = pick(data, self.workable())
        if self.open_desk(work):
            for text in some(data, self.model.wanted(work)):
                self.send(*self.operation_on(data, work, text, evidence))
            if hand_in:
                self.hand_in_work(work)

    @has_work
    @rule(data=st.data(), hand_in=st.booleans())
    def everyone_labels_a_paper(self, data, hand_in):
        paper = pick(data, self.workable()).paper
        opened = [x for x in self.workable() if x.paper == paper and self.open_desk(x)]
        for work in opened:
            for text in self.model.wanted(work):
                self.send(*self.operation_on(data, work, text))
        for work in opened if hand_in else ():
            if self.model.work[work.id].state == "open":
                self.hand_in_work(work)

    @has_work
    @rule(data=st.data(), evidence=st.booleans())
    def label_in_a_stream(self, data, evidence):
        """The label that finishes the paper hands it in."""
        model, work = self.model, pick(data, self.workable())
        if work.kind != "paper" or not self.open_desk(work):
            return
        questions = [work] if self.may_wait(work) else model.asked_with(work)
        for text, question in product(model.wanted(work), questions):
            work_id, label, sent = self.operation_on(data, question, text, evidence)
            self.send(work_id, label, sent | {"hand_in": True})
            if self.check_hand_in(question, self.is_finished):
                return

    @has_work
    @rule(data=st.data())
    def label_offline(self, data):
        work = pick(data, self.workable())
        if self.open_desk(work):
            self.outbox.append(self.operation_on(data, work, pick(data, self.model.wanted(work))))

    @precondition(lambda self: self.outbox)
    @rule()
    def come_online(self):
        waiting, self.outbox = self.outbox, []
        for work_id, label, sent in waiting:
            if self.model.work[work_id].person in self.model.removed:
                self.outbox.append((work_id, label, sent))
            else:
                self.send(work_id, label, sent)

    @has_work
    @rule(data=st.data())
    def ask(self, data):
        work = pick(data, self.workable())
        if self.open_desk(work):
            unit = pick(data, self.model.wanted(work).values())
            question = {"unit": unit, "text": f"{private_mark(work.id)} {self.words.name()}?"}
            self.site.post(f"/api/v1/assignments/{work.id}/questions", work.person, json=question)
            self.model.questions.append(work.id)

    @rule(data=st.data(), scheme=st.sampled_from(list(KINDS)), units=st.integers(1, 4))
    def work_the_queue(self, data, scheme, units):
        person = pick(data, self.model.present)
        for _ in range(units):
            reply = self.site.post(f"/queue/{scheme}", person, (303, 403))
            if reply.status_code == 403:
                assert self.model.pass_mark and "practice" in page_words(reply)
                return
            self.observe()
            address, offered = urlsplit(reply.location), self.model.open_to(person, scheme)
            if not address.fragment:
                assert not offered, f"The queue is empty, though {person} could label {offered}."
                return
            work = self.model.work[int(address.path.rpartition("/")[2])]
            unit = f"{work.paper}/{address.fragment}"
            assert unit in offered
            self.site.get(reply.location, person)
            text = next(text for text, each in self.model.units(work).items() if each == unit)
            how = pick(data, ["label", "label without evidence", "skip"])
            if how == "skip":
                skip = operation(unit, None, scheme, unsure=True)
                self.site.post("/api/v1/labels", person, json={"operations": [skip]})
                self.model.labels[work.id].pop(text, None)
                self.model.unsure.add((work.id, text))
            else:
                self.model.from_queue.add((work.id, text))
                self.send(*self.operation_on(data, work, text, evidence=how == "label"))
