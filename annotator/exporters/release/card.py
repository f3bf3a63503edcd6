"""The files that describe a release: its data card, its manifest and its checksums."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path

from annotator.domain.export_columns import SHOWN_BY, list_columns, page_columns
from annotator.domain.language import language_name
from annotator.domain.prediction import LEARNER
from annotator.domain.wording import counted
from annotator.exporters.archive import files_under
from annotator.exporters.release.differences import differences
from annotator.exporters.release.facts import ReleaseFacts, SchemeFacts
from annotator.exporters.release.hugging_face import front_matter
from annotator.exporters.release.methods import methods
from annotator.exporters.release.scope import for_manifest
from annotator.exporters.summary import gold_held
from annotator.exporters.templating import template

_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)|^[#+=-]|^\d+(?=[.)] )")


def plain(value: object) -> str:
    """Text that Markdown shows as it is, on one line."""
    text = " ".join(str(value).split())
    return _MARKUP.sub(lambda x: f"{x[0]}\\" if x[0].isdigit() else f"\\{x[0]}", text)


def data_card(release: ReleaseFacts) -> str:
    return template("card.md").render(
        release=release,
        languages=_languages(release),
        methods=methods,
        differences=differences,
        plain=plain,
        counted=counted,
        summary=summary,
        list_columns=list_columns,
        page_columns=page_columns,
    )


def _languages(release: ReleaseFacts) -> list[str]:
    """By name, and where the papers differ, with their numbers."""
    found = release.paper_languages
    if len(found) < 2:
        return list(map(language_name, found or release.languages))
    return [f"{language_name(code)} ({counted(n, 'paper')})" for code, n in found.most_common()]


def summary(facts: SchemeFacts) -> str:
    scheme, figure = facts.scheme, "agreement not measured"
    if agreement := facts.agreement:
        doubt = ", not known to be independent" * (not agreement.kappa.independent)
        merged = agreement.merged
        both = f" for the labels as given, and {merged.value} after merging" if merged else ""
        figure = agreement.statement + both + doubt
    return f"{scheme.title or scheme.name}: {gold_held(facts.gold, scheme.unit)}; {figure}."


def describe(release: ReleaseFacts, folder: Path) -> str:
    """Add the files to a folder that has all the others, and give the card."""
    card = data_card(release)
    write_text(folder / "README.md", front_matter(release) + card)
    write_json(folder / "manifest.json", _manifest(release))
    sums = [f"{_sha256(folder / name)}  {name}\n" for name in files_under(folder)]
    write_text(folder / "SHA256SUMS", "".join(sums))
    return card


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _manifest(release: ReleaseFacts) -> dict[str, object]:
    return {
        "name": release.name,
        "date": release.day,
        "annotator_version": release.product_version,
        "licence": release.licence or None,
        "languages": release.languages,
        "with_text": release.with_text,
        "splits": release.splits,
        "excluded_annotators": release.filtered.annotators,
        "papers_not_picked": release.filtered.not_picked,
        "papers_not_matching": release.filtered.not_matching,
        "excluded_papers": release.excluded_papers,
        "schemes": {
            each.scheme.name: {
                "version": each.version,
                "guideline_version": each.guideline_version,
                "files": each.files,
                "data_files": each.data_files,
                "gold_rule": each.rule,
                "gold": each.gold.as_json(),
                "annotators": [asdict(person) for person in each.people],
                "left_out_labels": each.left_out_labels,
                "left_out_papers": each.left_out_papers,
                "untouched_papers": each.untouched_papers,
                "incomplete_papers": each.incomplete_papers,
                "later_labels": each.later_labels,
                "random_sample": each.agreement and asdict(each.agreement.draw),
                "methods": methods(release, each),
                **for_manifest(release, each),
                **({SHOWN_BY: each.suggesters} if each.suggesters.keys() - {LEARNER} else {}),
            }
            for each in release.schemes
        },
    }
