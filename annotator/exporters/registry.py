"""The formats that can be written. A new one is a module in `formats` and a line in `FORMATS`.

A table's module has `write(table, file)`. Any other has `render(corpus, part) -> bytes`, which
gives one paper's file.
"""

from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from annotator.domain.errors import UserError
from annotator.domain.extras import has_extra, require_extra
from annotator.domain.wording import nearest
from annotator.exporters.corpus import Corpus
from annotator.exporters.destination import whole_file, whole_folder
from annotator.exporters.rows import Table, table_of
from annotator.system.file_names import free_name, safe_name


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    is_table: bool = True
    extra: str = ""  # that must be installed

    @property
    def is_installed(self) -> bool:
        return not self.extra or has_extra(self.extra)

    def check_installed(self) -> None:
        if self.extra:
            require_extra(self.extra, self.title)

    @property
    def module(self) -> ModuleType:
        self.check_installed()
        return import_module(f"annotator.exporters.formats.{self.name}")

    def check_text(self, with_text: bool) -> None:
        if not (with_text or self.is_table):
            tables = ", ".join(TABLE_FORMATS)
            raise UserError(f"The format {self.name} needs the text. Choose one of {tables}.")

    def file_name(self, stem: str) -> str:
        """For an export that is to be one file."""
        return safe_name(stem) + (self.suffix if self.is_table else f"-{self.name}.zip")


FORMATS = {
    each.name: each
    for each in (
        Format("jsonl", "JSONL", ".jsonl"),
        Format("csv", "CSV", ".csv"),
        Format("xlsx", "Excel", ".xlsx"),
        Format("parquet", "Parquet", ".parquet", extra="parquet"),
        Format("scixml", "SciXML", ".xml", is_table=False),
        Format("webanno", "WebAnno TSV 3, for INCEpTION", ".tsv", is_table=False),
        Format("html", "A coloured page a paper", ".html", is_table=False),
    )
}
TABLE_FORMATS = tuple(name for name, each in FORMATS.items() if each.is_table)
# For tables other than a corpus's, whose columns have no stated types.
UNTYPED_FORMATS = tuple(name for name in TABLE_FORMATS if name != "parquet")
CORPUS_FORMATS = tuple(name for name in FORMATS if name != "html")


def format_named(name: str, among: Collection[str] = FORMATS.keys()) -> Format:
    if name not in among:
        raise UserError(f"There is no format “{name}” for this. {nearest(name, list(among))}")
    return FORMATS[name]


def write_table(table: Table, form: Format, path: Path) -> None:
    with whole_file(path) as file:
        form.module.write(table, file)


def write_corpus(corpus: Corpus, form: Format, path: Path) -> None:
    if form.is_table:
        write_table(table_of(corpus), form, path)
        return
    form.check_text(corpus.with_text)
    taken: set[str] = set()
    with whole_folder(path) as folder:
        for part in corpus.parts:
            file = folder / part.split / (free_name(safe_name(part.paper.id), taken) + form.suffix)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(form.module.render(corpus, part))
