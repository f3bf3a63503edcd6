"""Reading Explore's pages."""

import csv
import io

from lxml import html

from annotator.worker.runner import run_waiting_jobs


def page(client, address):
    response = client.get(address)
    assert response.status_code == 200, response.text
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def answer(found):
    return words(found.find_class("answer")[0])


def sentences(found):
    return [words(each) for each in found.find_class("place")]


def link_to(found, text):
    [address, *_] = found.xpath("//a[starts-with(normalize-space(), $text)]/@href", text=text)
    return address


def written_table(project, client, rows):
    """The page from which the index is downloaded."""
    asked = client.post("/explore/tables", data={"rows": rows, "format": "csv"})
    run_waiting_jobs(project)
    return page(client, asked.location)


def table(project, client, rows):
    file = client.get(link_to(written_table(project, client, rows), "Download"))
    return list(csv.DictReader(io.StringIO(file.data.decode("utf-8-sig"))))
