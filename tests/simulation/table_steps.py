"""Labels that come into a simulated study from a table."""

from io import BytesIO

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.simulation.model import Label
from tests.simulation.state import State, pick, some


class TableSteps(State):
    @rule(data=st.data())
    def import_a_table_with_chosen_columns(self, data):
        """Two outsiders' zones, under headings that mean nothing until the lead explains them."""
        key = pick(data, self.model.included() or self.model.papers)
        texts = some(data, self.model.papers[key].units["zones"])
        given = {self.words.name(): [self.pick_label(data, "zones") for _ in texts] for _ in "ab"}
        cells = [[self.model.name("zones", x) for x in own] for own in given.values()]
        rows = [("Aufsatz", "Satz", "Urteil", *given)]
        rows += [(key, text, "dull", *own) for text, *own in zip(texts, *cells, strict=True)]
        file = BytesIO("\n".join(map("\t".join, rows)).encode()), "zones.tsv"
        roles = {"Aufsatz": "document", "Satz": "text", "Urteil": "unused"}
        roles |= dict.fromkeys(given, "annotator-labels")
        form = {"column": [*roles], "was": [""] * len(roles), "role": [*roles.values()]}
        address = self.site.job("/imports", data=form | {"files": file}).request.path
        self.site.job(address, data=form | {"scheme": "zones", "go": ""})
        for work in self.site.assignments().values():
            for text, label in zip(texts, given.get(work.person, ()), strict=False):
                self.model.put(work.id, text, Label(label, evidence=False))
