"""What happens with other people's models in a simulated study."""

from functools import partial
from io import BytesIO

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from annotator.services.accounts.tokens import new_api_token
from tests.simulation.model import KINDS, Gold, Label
from tests.simulation.site import number
from tests.simulation.state import State, pick, some
from tests.support.language_service import StandIn, configure, sensible
from tests.support.studies import operation, page_words

names, schemes = st.sampled_from(["gpt", "bert"]), st.sampled_from(list(KINDS))
has_models = precondition(lambda self: self.model.predictions)


class ModelSteps(State):
    def note_predictions(self, scheme, name, guesses):
        own = self.model.predictions.setdefault((scheme, name), {})
        own |= {unit: Label(label) for unit, label in guesses.items()}

    @rule(data=st.data(), scheme=schemes, name=names, by_table=st.booleans(), show=st.booleans())
    def predict(self, data, scheme, name, by_table, show):
        units = self.model.units(Gold(pick(data, self.model.papers), scheme)).values()
        if not units:
            return
        by_unit = {unit: self.pick_label(data, scheme) for unit in some(data, units)}
        rows = [(unit, self.model.name(scheme, label)) for unit, label in by_unit.items()]
        form = {"scheme": scheme, "name": name}
        if by_table:
            table = "\n".join(map(",".join, [("item", "label"), *rows])).encode()
            self.site.job("/model/others", data=form | {"table": (BytesIO(table), "table.csv")})
        else:
            sent = [{"unit": unit, "label": label} for unit, label in rows]
            body = {"scheme": scheme, "model": name, "predictions": sent}
            self.site.post("/api/v1/predictions", json=body)
        self.note_predictions(scheme, name, by_unit)
        if show:
            self.site.post("/model/others/show", data=form)
            self.model.showing[scheme] = name

    @rule(data=st.data(), scheme=schemes, show=st.booleans())
    def ask_a_language_model(self, data, scheme, show):
        """It gets each unit of the scope once, after the confirmation, and nothing else."""
        model, label = self.model, self.pick_label(data, scheme)
        unasked = {
            unit
            for key in model.included()
            if model.papers[key].purpose != "practice"
            for unit in model.in_scope(Gold(key, scheme)).values()
        } - model.predictions.get((scheme, "llm"), {}).keys()
        form = {"scheme": scheme, "name": "llm"}
        with StandIn() as service:
            service.otherwise = partial(sensible, label=model.name(scheme, label))
            configure(self.site.project, service.address)
            offer = self.site.job("/model/language/runs", data=form | {"part": "all"})
            assert number("To label #", page_words(offer)) == len(unasked)
            assert service.requests == []
            if not unasked:
                return
            self.site.job(f"{offer.request.path}/confirm")
            assert len(service.asked) == len(unasked)
        self.note_predictions(scheme, "llm", dict.fromkeys(unasked, label))
        if show:
            self.site.post("/model/others/show", data=form)
            model.showing[scheme] = "llm"

    @has_models
    @rule(data=st.data(), remove=st.booleans())
    def stop_showing_or_remove_a_model(self, data, remove):
        scheme, name = pick(data, self.model.predictions)
        if remove:
            self.site.post("/model/others/remove", data={"scheme": scheme, "name": name})
            del self.model.predictions[scheme, name]
        else:
            self.site.post("/model/others/show", data={"scheme": scheme})
        if not remove or self.model.showing.get(scheme) == name:
            self.model.showing.pop(scheme, None)

    @precondition(lambda self: self.model.included("corpus") and not self.model.pass_mark)
    @rule(data=st.data(), scheme=schemes)
    def a_script_labels_and_becomes_a_model(self, data, scheme):
        """Afterwards no check may find it among the people."""
        site, name = self.site, self.words.name()
        where = Gold(pick(data, self.model.included("corpus")), scheme)
        guesses = {x: self.pick_label(data, scheme) for x in self.model.wanted(where).values()}
        if not guesses:
            return
        site.post("/people", data={"name": name})
        form = {"paper": where.paper, "person": name, "scheme": scheme, "mode": "blind"}
        site.post("/papers/assign", data=form)
        sent = [operation(unit, self.model.name(scheme, x), scheme) for unit, x in guesses.items()]
        token = {"Authorization": f"Bearer {new_api_token(site.project, name)}"}
        site.app.test_client().post("/api/v1/labels", json={"operations": sent}, headers=token)
        site.post("/model/others/from-annotator", data={"scheme": scheme, "person": name})
        assert name not in page_words(site.get("/people"), "//table")
        self.note_predictions(scheme, name, guesses)
