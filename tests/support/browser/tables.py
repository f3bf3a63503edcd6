"""Reading a page's tables, as they are shown and as they download."""

import csv

from openpyxl import load_workbook


def shown(page, title):
    """The rows under the header, each as its cells' texts."""
    rows = page.get_by_role("region", name=title, exact=True).locator("tbody tr")
    rows.first.wait_for()
    return rows.evaluate_all("(rows) => rows.map((x) => [...x.cells].map((y) => y.textContent))")


def downloaded(page, title, kind):
    """The rows of the "CSV" or "Excel" file, each by its columns, with figures as numbers."""
    heading = page.locator(".heading", has=page.get_by_role("heading", name=title, exact=True))
    with page.expect_download() as download:
        heading.get_by_role("link", name=kind).click()
    with download.value.path().open("rb") as file:
        if kind == "Excel":
            header, *rows = load_workbook(file).worksheets[0].values
        else:
            header, *texts = csv.reader(file.read().decode("utf-8-sig").splitlines())
            rows = [map(_value, row) for row in texts]
    return [dict(zip(header, row, strict=True)) for row in rows]


def _value(text):
    try:
        return float(text)
    except ValueError:
        return text or None
