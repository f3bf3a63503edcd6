"""One scheme's share of a release: its files, and the facts that its data card states."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import select

from annotator.agreement import wording
from annotator.agreement.display.page import report_file
from annotator.agreement.report import FEW_PAPERS, Report, project_report
from annotator.domain.gold import GOLD_RULES
from annotator.domain.label import Label
from annotator.domain.snapshot import LabelledPaper, Snapshot
from annotator.domain.wording import decimal
from annotator.exporters.registry import FORMATS, format_named, safe_name, write_table
from annotator.exporters.release.card import write_json, write_text
from annotator.exporters.release.facts import Agreement, Contribution, Kappa, SchemeFacts
from annotator.exporters.rows import CHECKS, Table, table_of
from annotator.exporters.selection import Tally, label_entries
from annotator.services.export_request import ExportRequest
from annotator.services.exports import Export, prepare
from annotator.services.merged_labels import as_given, merges_of, unmerged_scheme
from annotator.services.schemes import scheme_row
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import Version, VersionKind


class SchemeRelease:
    def __init__(self, export: Export, folder: Path) -> None:
        self.export, self.session, self.scheme = export, export.session, export.scheme
        self.folder, self.files = folder, dict[str, str]()
        self.merges = merges_of(self.session, self.scheme)
        self.people: dict[str, Contribution] = {}
        self.guidelines: set[int] = set()
        self.papers: list[str] = []
        self.excluded_sections: dict[str, list[str]] = {}  # each paper's reasons

    def write(self, is_part: bool) -> SchemeFacts:
        """`is_part` says that the lead left out annotators, or papers of the corpus."""
        gold = self._write_gold()
        self._write_labels("blind_labels", "labels-blind.csv", lambda each: each.blind_labels)
        self._write_labels("all_labels", "labels-all.csv", self._counting)
        report = self._write_report()
        row = scheme_row(self.session, self.scheme.name)
        self._write_versions(row.version, row.guideline_version)
        scope, held = self.export.scope, set(self.papers)
        untouched = [paper for paper in scope.labelled + scope.untouched if paper.key not in held]
        gold.unlabelled -= sum(paper.count(self.scheme.unit) for paper in untouched)
        return SchemeFacts(
            scheme=self.scheme,
            version=row.version,
            guideline_version=row.guideline_version,
            guidelines_used=sorted(self.guidelines),
            papers=self.papers,
            untouched_papers=sum(bool(x.count(self.scheme.unit)) for x in untouched),
            people=[self.people[name] for name in sorted(self.people, key=str.casefold)],
            agreement=self._agreement(report, is_part),
            undefined=report["fleiss_kappa"].get("reason", ""),
            stability=_kappa(report["stability"]),
            repeated_blind=bool(report["stability"] and report["stability"]["independent"]),
            merges=[(each.label.name, each.into, each.labels) for each in self.merges],
            rule=GOLD_RULES[self.export.request.rule],
            gold=gold,
            adjudicators=self._adjudicators(),
            practised=len(self._practised() & self.people.keys()),
            files=self.files,
        )

    def _path(self, role: str, name: str) -> Path:
        self.files[role] = f"{safe_name(self.scheme.name)}/{name}"
        return self.folder / self.files[role]

    def _write_gold(self) -> Tally:
        request = self.export.request
        form = format_named(request.format)
        suffix = form.suffix if form.is_table else ""
        if request.grouping in self.scheme.groupings:
            name = safe_name(f"gold-{request.grouping}")
            self.export.write(self._path("grouped_gold", name + suffix))
        plain = replace(self.export, request=replace(request, grouping=None))
        return plain.write(self._path("gold", "gold" + suffix))

    def _as_given(self, labelled: LabelledPaper) -> LabelledPaper:
        return as_given(self.session, self.scheme.name, self.merges, labelled)

    def _write_labels(
        self, role: str, name: str, chosen: Callable[[LabelledPaper], tuple[Label, ...]]
    ) -> None:
        """Notes stay out, as they were not written for the public. So does what papers.csv has."""
        corpus = self.export.corpus(
            "labels",
            lambda x: label_entries(x.paper, chosen(self._as_given(x)), self.scheme.unit, Tally()),
        )
        table = table_of(corpus)
        last = table.columns.index("unsure")
        columns = (*table.columns[: last + 1], *(x for x in table.columns if x in CHECKS))
        rows = ({column: row[column] for column in columns} for row in table.rows)
        write_table(Table(columns, rows), FORMATS["csv"], self._path(role, name))

    def _counting(self, labelled: LabelledPaper) -> tuple[Label, ...]:
        """Gives its current labels, and notes who gave what."""
        paper = labelled.paper
        if labelled.labels or labelled.superseded or labelled.decisions:
            self.papers.append(paper.id)
            self.excluded_sections[paper.id] = [x.excluded for x in paper.sections if x.excluded]
        first = {
            (label.unit, label.annotator): label
            for label in labelled.labels + labelled.superseded
            if label.round == 1
        }
        for label in first.values():
            self._count(paper.id, label)
        for name in {name for _, name in first}:
            self.people[name].papers += 1
        now = {(x.unit, x.annotator): x.label for x in labelled.labels if x.round == 1}
        for key, label in first.items():
            self.people[label.annotator].revised += now.get(key) != label.label
        return labelled.labels

    def _count(self, paper: str, label: Label) -> None:
        work = self._first_rounds[label.annotator, paper]
        if label.annotator not in self.people:
            self.people[label.annotator] = Contribution(label.annotator, work.user.simulated)
        person, is_imported = self.people[label.annotator], work.kind == "imported"
        if label.blind:
            person.blind += 1
        elif label.shown or label.how != "chosen" or not (work.blind or is_imported):
            person.assisted += 1
            person.accepted += label.how == "accepted"
            person.bulk += label.how == "bulk"
        else:
            person.other += 1
        person.imported += is_imported
        self.guidelines.update(filter(None, [label.guideline]))

    @cached_property
    def _first_rounds(self) -> dict[tuple[str, str], Assignment]:
        found = self.session.scalars(select(Assignment).filter_by(scheme=self.scheme.name, round=1))
        return {(each.user.name, each.paper.key): each for each in found}

    def _practised(self) -> set[str]:
        work = self._first_rounds.values()
        return {each.user.name for each in work if each.kind == "practice" and each.labelled}

    def _adjudicators(self) -> list[str]:
        papers = {row.id for row in self.export.scope.labelled}
        query = select(User.name, Decision.paper_id).join_from(Decision, User).distinct()
        query = query.where(Decision.scheme == self.scheme.name, Decision.current)
        found = self.session.execute(query.where(Decision.basis == "adjudicated"))
        return sorted({name for name, paper in found if paper in papers})

    def _report(self, export: Export, *, merged: bool = False) -> Report:
        """A paper that the lead named counts in full, even if it is a pilot's."""
        papers: Iterator[LabelledPaper] = (replace(x, purpose="corpus") for x in export.papers())
        if merged:
            return project_report(Snapshot(self.scheme, papers))
        scheme = unmerged_scheme(self.scheme, self.merges)
        return project_report(Snapshot(scheme, map(self._as_given, papers)))

    def _write_report(self) -> Report:
        report = self._report(self.export)
        page = report_file(report, f"Agreement: {self.scheme.title or self.scheme.name}")
        write_text(self._path("report", "agreement.html"), page)
        del report["choices"]  # the page's filters, which hold the papers' headings
        write_json(self._path("report_json", "agreement.json"), report)
        source = "blind_labels" if report["independent"] else "all_labels"
        self.files["agreement_table"] = self.files[source]
        return report

    def _agreement(self, report: Report, is_part: bool) -> Agreement | None:
        if (kappa := _kappa(report)) is None:
            return None
        sampled = {row.key for row in self.export.scope.labelled if row.in_sample}
        # Labels that came in a file were given before any draw of ours.
        sampled -= {key for (_, key), x in self._first_rounds.items() if x.kind == "imported"}
        assisted = report["independent"] and report["assistance"]
        whole = ExportRequest(self.scheme.name)
        return Agreement(
            statement=report["statement"],
            kappa=kappa,
            independent=report["independent"],
            has_few_papers=report["papers"] < FEW_PAPERS,
            observed=decimal(report["observed"]["value"]),
            alpha=decimal(report["krippendorff_alpha"]["value"]),
            sampled_papers=sum(each["paper"] in sampled for each in report["by_paper"]),
            groupings={name: k for name, x in report["groupings"].items() if (k := _kappa(x))},
            assisted=_kappa(assisted["assisted"]) if assisted else None,
            merged=(
                _kappa(self._report(self.export, merged=True))
                if any(merge.into for merge in self.merges)
                else None
            ),
            everyone=_kappa(self._report(prepare(self.session, whole))) if is_part else None,
        )

    def _write_versions(self, scheme: int, guideline: int) -> None:
        def text(kind: VersionKind, number: int) -> str:
            return self.session.get_one(Version, (self.scheme.name, kind, number)).text

        write_text(self._path("scheme", "scheme.toml"), text("scheme", scheme))
        if guideline:
            write_text(self._path("guideline", "guideline.md"), text("guideline", guideline))
        for number in self.guidelines - {guideline}:
            path = self._path("earlier", "earlier") / f"guideline-{number}.md"
            write_text(path, text("guideline", number))
        for number in {merge.version for merge in self.merges}:
            path = self._path("earlier", "earlier") / f"scheme-{number}.toml"
            write_text(path, text("scheme", number))


def _kappa(summary: Mapping[str, Any] | None) -> Kappa | None:
    if not summary or (figure := summary["fleiss_kappa"])["value"] is None:
        return None
    value, interval = decimal(figure["value"]), wording.interval(figure)
    return Kappa(value, interval, summary["items"], summary["papers"])
