"""A release, unpacked for a test to read."""

import csv
import json

import pytest

from tests.support.studies import run


class Bundle:
    def __init__(self, project, *options, name="v1"):
        self.project, self.folder = project, project.folder.parent / name
        run(project, "release", "new", name, "-o", self.folder, *options)
        self.manifest = self.json("manifest.json")
        self.zones = self.manifest["schemes"]["zones"]
        self.methods, self.card = self.zones["methods"], self.text("README.md")

    def text(self, name):
        return (self.folder / name).read_text("utf-8")

    def json(self, name):
        return json.loads(self.text(name))

    def table(self, name):
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def check_figures(self):
        """Gives kappa, once `agreement --table` on the raw labels has given the same report."""
        table = self.folder / self.zones["files"]["agreement_table"]
        again = json.loads(run(self.project, "agreement", "--table", table, "--json").stdout)
        report = self.json("zones/agreement.json")
        for key in ("items", "papers", "annotators", "independent"):
            assert again[key] == report[key]
        for key in ("observed", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1"):
            assert again[key]["value"] == pytest.approx(report[key]["value"])
            assert again[key].get("interval") == pytest.approx(report[key].get("interval"))
        return report["fleiss_kappa"]["value"]
