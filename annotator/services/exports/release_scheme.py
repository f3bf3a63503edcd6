"""One scheme's share of a release: its files, and the facts that its data card states."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import select

from annotator.agreement import wording
from annotator.agreement.coefficients import NO_OVERLAP
from annotator.agreement.display.page import report_file
from annotator.agreement.report import FEW_PAPERS, LONE_ANNOTATOR, Report, project_report
from annotator.domain.gold import GOLD_RULES
from annotator.domain.label import Label
from annotator.domain.snapshot import LabelledPaper, Snapshot
from annotator.domain.wording import decimal
from annotator.exporters.registry import FORMATS, format_named, write_table
from annotator.exporters.release.card import write_json, write_text
from annotator.exporters.release.facts import Agreement, Kappa, SchemeFacts
from annotator.exporters.rows import CHECKS, Table, table_of
from annotator.exporters.selection import Tally, in_reading_order, without_annotators
from annotator.exporters.splits import SPLITS
from annotator.results.frequencies import NEARLY_ALL
from annotator.services.core.schemes import scheme_row
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import Export, prepare
from annotator.services.exports.merged_labels import as_given, unmerged_scheme
from annotator.services.exports.release_annotators import Labelling
from annotator.services.exports.release_sample import draw_behind
from annotator.services.schemes.past_merges import merges_in_words, merges_of
from annotator.storage.scope import in_scope
from annotator.storage.tables.labels import Decision
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import Version, VersionKind
from annotator.system.file_names import safe_name


class SchemeRelease:
    def __init__(self, export: Export, folder: Path) -> None:
        self.export, self.session, self.scheme = export, export.session, export.scheme
        self.folder, self.files = folder, dict[str, str]()
        self.merges = merges_of(self.session, self.scheme)
        self.filtered = export.chosen.filtered
        self.labelling = Labelling(self.session, self.scheme.name)
        self.had_passages = False  # a blind label that was changed since had several
        self.annotators: set[str] = set()  # of its papers, in any round, and even if left out
        self.excluded_sections: dict[str, list[str]] = {}  # the reasons, for each of its papers
        self.languages: dict[str, str] = {}  # likewise

    def write(self) -> SchemeFacts:
        counts = self._survey()
        plain = replace(self.export, request=replace(self.export.request, grouping=None))
        gold = self._write_gold(plain)
        self._write_labels("blind_labels", "labels-blind.csv", lambda each: each.blind_labels)
        self._write_labels("all_labels", "labels-all.csv", lambda each: each.labels)
        report = self._write_report()
        row = scheme_row(self.session, self.scheme.name)
        self._write_versions(row.version, row.guideline_version)
        people, adjudicators = self.labelling.people, self._adjudicators()
        simulated = {person.name for person in people if person.simulated}
        simulated |= {user.name for user in adjudicators if user.simulated}
        as_table = replace(plain, request=replace(plain.request, format="jsonl"))
        coverage = self.export.chosen.coverage
        return SchemeFacts(
            scheme=self.scheme,
            version=row.version,
            guideline_version=row.guideline_version,
            guidelines_used=sorted(self.labelling.guidelines),
            papers=list(self.excluded_sections),
            untouched_papers=counts["untouched_papers"],
            emptied_papers=counts["emptied_papers"],
            left_out_papers=counts["left_out_papers"],
            incomplete_papers=len(self.labelling.incomplete_papers),
            later_labels=counts["later_labels"],
            left_out_labels=counts["left_out_labels"],
            people=people,
            agreement=self._agreement(report, counts["blind_after_merge"]),
            undefined=wording.main_figure(report).get("reason", ""),
            everyone=self._whole_corpus(),
            stability=_kappa(report["stability"]),
            merges=[(each.label.name, each.into, each.labels) for each in self.merges],
            rule=GOLD_RULES[self.export.request.rule],
            gold=gold,
            adjudicators={user.name: user.name in self.annotators for user in adjudicators},
            simulated=sorted(simulated),
            practised=self.labelling.practised,
            files=self.files,
            data_files=self._write_data_files(plain) if gold.rows else {},
            columns=table_of(as_table.selected()[0]).columns,
            suggesters=self.labelling.suggesters,
            coverage=coverage,
            covers_scope=bool(coverage and gold.units >= NEARLY_ALL * coverage.units),
        )

    def _survey(self) -> Counter[str]:
        """Count who gave what, and narrow the export to the papers that have labels or gold."""
        chosen = self.export.chosen
        counts = Counter(
            untouched_papers=sum(bool(chosen.sizes[row.id]) for row in chosen.untouched)
        )
        merged = min((each.at for each in self.merges if each.into and each.labels), default=None)
        for whole in self.export.papers():
            paper, kept = whole.paper, self._as_given(whole)
            counts["left_out_labels"] += len(whole.labels) - len(kept.labels)
            self.had_passages |= any(x.evidence and x.evidence.more for x in kept.superseded)
            counts["later_labels"] += sum(label.round > 1 for label in kept.labels)
            times = (x.at for x in kept.blind_labels if x.at and x.round == 1)
            counts["blind_after_merge"] += sum(at > merged for at in times) if merged else 0
            if kept.labels or kept.superseded or kept.decisions:
                self.labelling.add(kept)
                self.annotators.update(x.annotator for x in whole.labels + whole.superseded)
                reasons = [section.excluded for section in paper.sections if section.excluded]
                self.excluded_sections[paper.id] = reasons
                self.languages[paper.id] = paper.language
            else:
                counts["left_out_papers" if whole.labels else "emptied_papers"] += 1
        held = [row for row in chosen.labelled if row.key in self.excluded_sections]
        self.export = replace(self.export, chosen=replace(chosen, labelled=held, untouched=[]))
        return counts

    def _path(self, role: str, name: str) -> Path:
        self.files[role] = f"{safe_name(self.scheme.name)}/{name}"
        return self.folder / self.files[role]

    def _write_gold(self, plain: Export) -> Tally:
        request = self.export.request
        form = format_named(request.format)
        suffix = form.suffix if form.is_table else ""
        if request.grouping in self.scheme.groupings:
            name = safe_name(f"gold-{request.grouping}")
            self.export.write(self._path("grouped_gold", name + suffix))
        return plain.write(self._path("gold", "gold" + suffix))

    def _write_data_files(self, plain: Export) -> dict[str, str]:
        """The gold as JSONL, a file a split, since `datasets` reads no other format faithfully."""
        chosen, files = plain.chosen, {}
        # Papers that came in a table may have brought their split along, as metadata.
        splits = {
            row.id: chosen.splits.get(row.family)
            or chosen.metadata[row.id].get("split", "").lower()
            for row in chosen.labelled
        }
        if not set(splits.values()) <= {*SPLITS, "validation"}:
            splits = dict.fromkeys(splits, "train")
        if set(splits.values()) == {"train"} and plain.request.format == "jsonl":
            return {"train": self.files["gold"]}
        request = replace(plain.request, format="jsonl")
        for split in ("train", "dev", "validation", "test"):
            papers = [row for row in chosen.labelled if splits[row.id] == split]
            part = replace(plain, request=request, chosen=replace(chosen, labelled=papers))
            name = f"{safe_name(self.scheme.name)}/data/{split}.jsonl"
            if part.write(self.folder / name).rows:
                files[split] = name
            else:  # the library refuses an empty split
                (self.folder / name).unlink()
        return files

    def _as_given(self, labelled: LabelledPaper) -> LabelledPaper:
        """The labels of the release's annotators, from before any merge."""
        kept = without_annotators(labelled, self.filtered.annotators)
        return as_given(self.session, self.scheme, self.merges, kept)

    def _write_labels(
        self, role: str, name: str, chosen: Callable[[LabelledPaper], tuple[Label, ...]]
    ) -> None:
        """Write the chosen labels as CSV, without private notes and what papers.csv has."""
        export = replace(self.export, has_passages=self.export.has_passages or self.had_passages)
        corpus = export.corpus(
            "labels",
            lambda x: in_reading_order(
                x.paper, chosen(self._as_given(x)), self.scheme.unit, export.has_shown_by
            ),
        )
        table = table_of(corpus).flat()
        last = table.columns.index("unsure")
        further = (x for x in table.columns if x in (*corpus.added, *CHECKS))
        columns = (*table.columns[: last + 1], *further)
        rows = ({column: row[column] for column in columns} for row in table.rows)
        write_table(Table(columns, rows), FORMATS["csv"], self._path(role, name))

    def _adjudicators(self) -> list[User]:
        papers = {row.id for row in self.export.chosen.labelled}
        query = (
            select(Decision.user_id, Decision.paper_id)
            .join_from(Decision, UnitRow)
            .where(Decision.scheme == self.scheme.name, Decision.current)
            .where(in_scope(self.scheme.name))
            .where(Decision.basis == "adjudicated", Decision.user_id.is_not(None))
            .distinct()
        )
        ids = {user for user, paper in self.session.execute(query) if paper in papers}
        return sorted((self.session.get_one(User, each) for each in ids), key=lambda x: x.name)

    def _report(self, export: Export, *, merged: bool = False) -> Report:
        """The agreement report of the export's papers. A pilot that the lead named counts too."""
        merges = [] if merged else self.merges
        without = export.chosen.filtered.annotators
        papers: Iterator[LabelledPaper] = (
            as_given(self.session, self.scheme, merges, without_annotators(each, without))
            for each in export.papers()
        )
        counted = (replace(each, purpose="corpus") for each in papers)
        return project_report(Snapshot(unmerged_scheme(self.scheme, merges), counted))

    def _whole_corpus(self) -> Kappa | None:
        if self.filtered.annotators or self.filtered.not_chosen or self.filtered.included:
            whole = prepare(self.export.project, self.session, ExportRequest(self.scheme.name))
            return _kappa(self._report(whole))
        return None

    def _write_report(self) -> Report:
        # A report takes its labels to be all that there are, and a release may hold fewer.
        alone = f"No {self.scheme.unit} in this release has first-round labels from two annotators."
        lone = "This release has one annotator's labels, so only stability can be measured."
        report: Report = _reworded(
            self._report(self.export), {NO_OVERLAP: alone, LONE_ANNOTATOR: lone}
        )
        if report["items"] and (merged := merges_in_words(self.merges)):
            report["meaning"] += (
                f" This report has the labels as they were given, although {merged}. The data "
                "card also gives the figure after merging."
            )
        if self.filtered.annotators or self.filtered.not_chosen:
            report["warnings"].append(
                "This release leaves out some of the project's annotators or papers. "
                "Its data card says which."
            )
        page = report_file(report, f"Agreement: {self.scheme.title or self.scheme.name}")
        write_text(self._path("report", "agreement.html"), page)
        del report["choices"]  # the page's filters, which hold the papers' headings
        write_json(self._path("report_json", "agreement.json"), report)
        source = "blind_labels" if report["independent"] else "all_labels"
        self.files["agreement_table"] = self.files[source]
        return report

    def _agreement(self, report: Report, after_merge: int) -> Agreement | None:
        if (kappa := _kappa(report)) is None:
            return None
        # Labels that came in a file were given before any draw of ours.
        papers = {x["paper"] for x in report["by_paper"]} - self.labelling.papers_with_imports
        assisted = report["independent"] and report["assistance"]
        return Agreement(
            statement=report["statement"],
            kappa=kappa,
            has_few_papers=report["papers"] < FEW_PAPERS,
            observed=decimal(report["observed"]["value"]),
            alpha=decimal(report["krippendorff_alpha"]["value"]),
            draw=draw_behind(self.session, self.scheme.name, papers),
            groupings={name: k for name, x in report["groupings"].items() if (k := _kappa(x))},
            assisted=_kappa(assisted["assisted"]) if assisted else None,
            merged=(
                _kappa(self._report(self.export, merged=True))
                if any(merge.into for merge in self.merges)
                else None
            ),
            after_merge=after_merge,
            labels={
                name: decimal(each["fleiss_kappa"]["value"])
                for name, each in report["labels"].items()
                if self.scheme.multiple and each["fleiss_kappa"]["value"] is not None
            },
        )

    def _write_versions(self, scheme: int, guideline: int) -> None:
        def text(kind: VersionKind, number: int) -> str:
            return self.session.get_one(Version, (self.scheme.name, kind, number)).text

        write_text(self._path("scheme", "scheme.toml"), text("scheme", scheme))
        if guideline:
            write_text(self._path("guideline", "guideline.md"), text("guideline", guideline))
        for number in self.labelling.guidelines - {guideline}:
            path = self._path("earlier", "earlier") / f"guideline-{number}.md"
            write_text(path, text("guideline", number))
        for number in {merge.version for merge in self.merges}:
            path = self._path("earlier", "earlier") / f"scheme-{number}.toml"
            write_text(path, text("scheme", number))


def _kappa(summary: Mapping[str, Any] | None) -> Kappa | None:
    if not summary or (figure := wording.main_figure(summary))["value"] is None:
        return None
    value, interval = decimal(figure["value"]), wording.interval(figure)
    independent = summary.get("independent", False)
    name = "alpha" if summary.get("multiple") else "K"
    return Kappa(value, interval, summary["items"], summary["papers"], independent, name)


def _reworded(value: Any, sentences: Mapping[str, str]) -> Any:
    """A copy of a JSON value, with these sentences replaced wherever they stand."""
    if isinstance(value, dict):
        return {key: _reworded(each, sentences) for key, each in value.items()}
    if isinstance(value, list):
        return [_reworded(each, sentences) for each in value]
    return sentences.get(value, value) if isinstance(value, str) else value
