"""Sending a file to the browser."""

from collections.abc import Iterable
from io import BytesIO

from flask import Response, send_file
from werkzeug.datastructures import Headers

from annotator.exporters.registry import FORMATS
from annotator.exporters.rows import Table
from annotator.services.core.jobs import file_parts
from annotator.storage.tables.jobs import Job
from annotator.web.access import project


def download_bytes(content: bytes, name: str) -> Response:
    return send_file(BytesIO(content), as_attachment=True, download_name=name)


def download_workbook(table: Table, name: str) -> Response:
    file = BytesIO()
    FORMATS["xlsx"].module.write(table, file)
    return download_bytes(file.getvalue(), name)


def download_job_file(job: Job, name: str) -> Response:
    return download_parts(file_parts(project(), job, name), name)


def download_parts(parts: Iterable[bytes], name: str, inline: bool = False) -> Response:
    # send_file knows how to put any file name into a header.
    headers = Headers(send_file(BytesIO(), as_attachment=not inline, download_name=name).headers)
    headers.remove("Content-Length")
    return Response(parts, headers=headers)
