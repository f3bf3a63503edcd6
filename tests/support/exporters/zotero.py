"""A table laid out as Zotero's CSV export is, with invented contents."""

import csv
import io

HEADINGS = """Key,Item Type,Publication Year,Author,Title,Publication Title,ISBN,ISSN,DOI,Url,\
Abstract Note,Date,Date Added,Date Modified,Access Date,Pages,Num Pages,Issue,Volume,\
Number Of Volumes,Journal Abbreviation,Short Title,Series,Series Number,Series Text,Series Title,\
Publisher,Place,Language,Rights,Type,Archive,Archive Location,Library Catalog,Call Number,Extra,\
Notes,File Attachments,Link Attachments,Manual Tags,Automatic Tags,Editor,Series Editor,Translator,\
Contributor,Reviewed Author,Number,Edition,Section,Version,Conference Name,Meeting Name"""

ROBINS = {
    "Key": "7QK2ZC4M",
    "Item Type": "journalArticle",
    "Publication Year": "2024",
    "Author": "Lee, Ada; Kim, Bo",
    "Title": "On robins",
    "Publication Title": "Ibis",
    "ISSN": "0000-0001, 0000-001X",
    "DOI": "10.1/r",
    "Url": "https://example.org/doi/10.1/r/full.pdf",
    "Abstract Note": "Lamps wake robins early, in and/or near towns.",
    "Date": "2024-03",
    "Date Added": "2025-01-09 14:02:11",
    "Pages": "12-19",
    "Issue": "02",
    "Volume": "166",
    "Language": "en",
    "Rights": "http://creativecommons.org/licenses/by/4.0/",
    "Library Catalog": "DOI.org (Crossref)",
    "Extra": "SECRET: got it from the editor\nCitation Key: lee2024",
    "Notes": '<div data-schema-version="9"><p>SECRET: the "statistics" look wrong</p>\n</div>',
    "File Attachments": "C:\\Users\\SECRET\\Zotero\\storage\\9XT4\\Lee - 2024 - On robins.pdf; ",
    "Manual Tags": "SECRET-weak; to read",
    "Automatic Tags": "song; light/dark cycle",
}
PRIVATE = ["extra", "file attachments", "manual tags", "notes"]


def zotero_table(path):
    text = io.StringIO()
    writer = csv.DictWriter(text, HEADINGS.split(","), quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writeheader()
    writer.writerow(ROBINS)
    path.write_bytes(text.getvalue().encode("utf-8-sig"))
    return path
