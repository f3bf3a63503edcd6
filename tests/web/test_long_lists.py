"""Lists that grow with the project are cut into pages, and the later pages hold the rest."""

import re
from contextlib import closing

import pytest
from lxml import html

from annotator.services.admin.backups import back_up_now, backups_folder
from annotator.services.admin.project_folder import create_project
from annotator.services.schemes.scheme_editing import save_guideline
from annotator.services.study.practice_and_pilots import set_purpose
from annotator.storage.tables.releases import Release
from annotator.web.app import create_app
from annotator.worker.runner import run_waiting_jobs
from tests.support.long_lists import fill, page_addresses
from tests.support.studies import bring_in_text, log_in, page_words

PAPERS, TROUBLED = 130, 12


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with closing(create_project(tmp_path_factory.mktemp("long"))) as project:
        fill(project, PAPERS, TROUBLED, assisted=False)
        app = create_app(project)
        lead = log_in(app, "lead")
        lead.get("/agreement")
        run_waiting_jobs(project)
        yield {"lead": lead, "ann": log_in(app, "ann"), "all": page_addresses(app, project)}


def every_page(client, address, label, path):
    """What the XPath finds on each page, following Next in the pager with this label."""
    found = []
    while address:
        page = html.fromstring(client.get(address, follow_redirects=True).text)
        found.append([str(each) for each in page.xpath(path)])
        onward = page.xpath("//nav[@aria-label=$label]/a[.='Next']/@href", label=label)
        address = onward and onward[0].partition("#")[0]
    return found


@pytest.mark.parametrize(
    ("address", "label", "path", "total"),
    [
        ("/papers", "Pages", "//input[@name='paper']/@value", PAPERS),
        ("/metadata", "Pages", "//*[@id='papers']//tbody/tr/th/text()", PAPERS),
        ("/explore/papers", "Pages", "//a[.='Map']/@href", PAPERS),
        ("/inbox", "Pages", "//form[contains(@action, 'questions')]/@action", TROUBLED),
        ("/inbox", "Pages: parked", "//form[contains(@action, 'parked')]/@action", TROUBLED),
        ("/agreement", "Pages: papers-page", "//*[@id='papers']//tbody/tr/th/text()", None),
        ("/adjudication", "Pages", "//tbody//a/@href", None),
        ("/plan/pilot", "Pages: ready", "//*[@id='ready']//tbody//a/@href", None),
    ],
)
def test_later_pages_hold_the_rest(study, address, label, path, total):
    pages = every_page(study["lead"], address, label, path)
    everything = [each for page in pages for each in page]
    assert len(pages) > 1
    assert all(pages)
    assert len(set(everything)) == len(everything) == (total or len(everything))


def test_a_persons_pages_and_their_own_list_hold_the_same_papers(study, monkeypatch):
    assert "papers, one after another" in page_words(study["ann"].get("/"))
    monkeypatch.setattr("annotator.services.labelling.stream.SHORT", 0)  # as if they were long
    links = "//h2[@id='to-label']/following-sibling::ul[1]//a/@href"
    own = every_page(study["ann"], "/", "Pages", links)
    theirs = every_page(study["lead"], "/people/2", "Pages", "//form[button='Take back']/@action")
    numbers = [[re.search(r"\d+", x)[0] for page in each for x in page] for each in (own, theirs)]
    assert len(own) > 1
    assert numbers[0] == numbers[1]


def test_counts_are_of_all_pages(study):
    assert f"{TROUBLED} questions wait" in page_words(study["lead"].get("/inbox"))
    assert f"{PAPERS} papers, with {8 * PAPERS - TROUBLED:,} sentences" in page_words(
        study["lead"].get("/papers")
    )


def test_a_page_past_the_end_is_the_last(study):
    assert "Page 3 of 3" in page_words(study["lead"].get("/papers?page=99"))


def test_each_paper_with_labels_to_review_can_be_reached(study):
    address, found = "/papers", []
    while address:
        page = html.fromstring(study["lead"].get(address).text)
        found += page.xpath("//a[contains(@href, '/mending/papers/')]/@href")
        address = "".join(page.xpath("//a[starts-with(., 'More papers')]/@href"))
    assert len(set(found)) == len(found) == TROUBLED


@pytest.mark.parametrize("address", ["/exports", "/releases", "/plan/practice", "/plan/pilot"])
def test_words_find_a_paper_that_a_form_does_not_list(study, address):
    def offered(query):
        page = html.fromstring(study["lead"].get(address + query).text)
        assert page.xpath("//input[@data-finder]")
        return page.xpath("//*[@id='paper-choices']//@value")

    listed = offered("")
    assert len(listed) == 100
    unlisted = next(f"p{n}" for n in range(PAPERS - 1, 2, -1) if f"p{n}" not in listed)
    assert unlisted in offered(f"?find={unlisted.upper()}")


def test_no_page_names_every_paper(study):
    """A paper's title is nine words that no other has."""
    for who in ("lead", "ann"):
        for address in study["all"]:
            reply = study[who].get(address, follow_redirects=True)
            if reply.mimetype == "text/html":
                titles = set(re.findall(r"On [a-z]{7} [a-z]{7}", reply.text))
                assert len(titles) < PAPERS - 3, address
                assert len(reply.data) < 150_000, address


def test_words_narrow_the_papers_in_the_agreement_filter(study):
    page = html.fromstring(study["lead"].get("/agreement?find=p61").text)
    assert page.xpath("//*[@id='paper-choices']//@value") == ["p61"]


def test_the_versions_of_a_scheme_come_in_pages(project, lead):
    for base in range(1, 53):
        save_guideline(project, lead, "zones", f"Version {base + 1}", base)
    client = log_in(create_app(project), lead.name)
    pages = every_page(client, "/schemes/zones/versions", "Pages", "//tbody//a/@href")
    assert [len(set(page)) for page in pages] == [50, 4]


def test_backups_come_in_pages(project, lead):
    back_up_now(project)
    [made] = backups_folder(project).glob("*.zip")
    for year in range(1970, 2022):
        made.with_name(f"backup-{year}{made.name[11:]}").touch()
    client = log_in(create_app(project), lead.name)
    pages = every_page(client, "/backups", "Pages", "//tbody//a/@href")
    assert [len(set(page)) for page in pages] == [50, 3]


def test_releases_come_in_pages(project, lead):
    bring_in_text(project, "moths")
    empty = {"size": 0, "sha256": "", "summary": [], "papers": [], "people": [], "card": ""}
    with project.database.write() as session:
        session.add_all(Release(name=f"v{n}", folded_name=f"v{n}", **empty) for n in range(22))
    client = log_in(create_app(project), lead.name)
    pages = every_page(client, "/releases", "Pages: releases", "//tbody/tr/th/a/@href")
    assert [len(set(page)) for page in pages] == [20, 2]


def test_practice_papers_come_in_pages(project, lead):
    set_purpose(
        project, [bring_in_text(project, f"p{n}", [[f"Bird {n}."]]) for n in range(22)], "practice"
    )
    client = log_in(create_app(project), lead.name)
    links = "//a[.='Write the answers']/@href"
    pages = every_page(client, "/plan/practice", "Pages: papers", links)
    assert len(pages) > 1
    assert len({each for page in pages for each in page if "zones" in each}) == 22
