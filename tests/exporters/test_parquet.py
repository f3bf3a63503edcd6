import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from annotator import api
from annotator.domain.errors import UserError
from annotator.exporters.formats.parquet import GROUP_ROWS
from annotator.exporters.registry import FORMATS, write_table
from annotator.exporters.rows import Table
from annotator.importers.batch import read_file
from annotator.importers.grid import read_grid
from annotator.importers.limits import Limits
from tests.support.exporters.studies import export, exported
from tests.support.studies import run


@pytest.mark.parametrize("scheme", ["zones", "citations"])
@pytest.mark.parametrize(
    "options",
    [(), ("--what", "labels", "--context", "1"), ("--no-text", "--split", "1/0/1")],
    ids=["gold", "labels", "no-text"],
)
def test_it_has_the_rows_of_jsonl(study, tmp_path, scheme, options):
    export(study, path := tmp_path / "a.parquet", *options, scheme=scheme)
    rows, expected = pq.read_table(path).to_pylist(), exported(study, *options, scheme=scheme)
    assert repr(rows) == repr(expected)  # as text, so that True is not 1, nor 1 the same as 1.0


def test_an_empty_column_has_its_type_and_metadata_stays_text(study, tmp_path):
    (table := tmp_path / "facts.csv").write_text("document,weight\nrobins,007\n", "utf-8")
    run(study, "metadata", table)
    with api.open_project(study.folder) as project:
        said = project.export("zones", path := tmp_path / "a.parquet")
    frame = pd.read_parquet(path)
    assert len(frame) == said["rows"]
    assert set(frame["weight"]) == {"007", ""}
    assert frame["evidence_start"].isna().all()
    assert pq.read_schema(path).field("evidence_start").type == pa.int64()


@pytest.mark.parametrize("count", [0, GROUP_ROWS, GROUP_ROWS + 1])
def test_no_row_is_lost_between_groups(tmp_path, count):
    rows = [{"paragraph": number} for number in range(count)]
    write_table(Table(("paragraph",), rows), FORMATS["parquet"], path := tmp_path / "a.parquet")
    assert pq.read_table(path).to_pylist() == rows


def test_a_table_from_pandas_is_read(tmp_path):
    frame = pd.DataFrame({"Document": [7, 7], "Text": ["Owls hoot.", "Tits sing."]}, index=[9, 4])
    frame.assign(label=["AIM", None]).to_parquet(path := tmp_path / "a.parquet")
    (document,) = read_file(path)
    assert (document.paper.id, document.paper.metadata) == ("7", {})
    assert [each.text for each in document.paper.sentences] == ["Owls hoot.", "Tits sing."]
    assert [each.label for each in document.labels] == ["AIM"]


def test_a_damaged_or_vast_table_is_refused(tmp_path):
    pd.DataFrame({"text": ["Owls hoot. " * 100] * 5_000}).to_parquet(path := tmp_path / "a.parquet")
    with pytest.raises(UserError, match="damaged or not a Parquet file"):
        read_grid(path.name, path.read_bytes()[:-20], {})
    with pytest.raises(UserError, match="unpacked, it is larger than the limit of 1 MB"):
        read_grid(path.name, path.read_bytes(), {}, Limits(file_bytes=1_000_000))


def test_without_the_extra_commands_say_what_to_install(study, tmp_path, monkeypatch):
    export(study, path := tmp_path / "a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for words in (["export", "--scheme", "zones"], ["predict", path], ["release", "new", "v1"]):
        said = run(study, *words, "--format", "parquet", status=1).stderr
        assert 'pip install ".[parquet]"' in said
    with pytest.raises(UserError, match=r"\.\[parquet\]"):
        read_file(path)
