"""Keep a populated project in the present format: python -m tests.formats.make

Run it before a release that changes the format. Files of released formats never change.
"""

import json
import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import update

from annotator.services.admin.backup_file import write_backup
from annotator.services.admin.project_folder import create_project
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import export_rows
from annotator.storage.migrate import known_formats
from annotator.storage.tables.learning import StoredModel
from tests.support.full_study import all_rows, fill

FOLDER = Path(__file__).parent


def exported(project, schemes=("zones", "citations", "moves")):
    return {
        f"{scheme} {what}": json.loads(
            json.dumps(list(export_rows(project, ExportRequest(scheme, what))), default=str)
        )
        for scheme in schemes
        for what in ("gold", "labels")
    }


def main():
    os.environ.pop("ANNOTATOR_DATABASE_URL", None)
    file = FOLDER / f"{known_formats()[-1]}.zip"
    with TemporaryDirectory() as name, closing(create_project(Path(name, "study"))) as project:
        fill(project)
        with project.database.write() as session:  # large, and never loaded by another project
            session.execute(update(StoredModel).values(pickle=b""))
        counts = {table: len(rows) for table, rows in all_rows(project).items()}
        expected = {"rows": counts, "exports": exported(project)}
        with file.open("wb") as stream:
            write_backup(project, stream, Path(name))
    text = json.dumps(expected, indent=1, ensure_ascii=False)
    file.with_suffix(".json").write_text(f"{text}\n", "utf-8")
    print(f"Wrote {file}. Empty tables: {[name for name in counts if not counts[name]]}")


if __name__ == "__main__":
    main()
