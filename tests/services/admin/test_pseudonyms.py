from annotator.services.admin.backups import back_up_now, backup_state
from annotator.services.admin.pseudonyms import replace_name
from tests.support.full_study import OTHER, all_rows, fill
from tests.support.studies import add_person, give_labels, run


def test_no_table_holds_the_old_name_but_releases_which_are_listed(project, client_of):
    fill(project)
    back_up_now(project)
    export = ("export", "--scheme", "zones", "--what", "labels", "--format", "csv", "-o")
    run(project, *export, earlier := project.folder / "exports" / "earlier.csv")
    traces = replace_name(project, OTHER.upper(), "A7")

    holding = {
        table
        for table, rows in all_rows(project).items()
        if "zoë" in repr(rows).casefold() or "zo\\u00eb" in repr(rows).casefold()
    }
    assert holding == {"releases"}
    assert (traces.releases, traces.exports, traces.texts) == (["v1"], [str(earlier)], [])
    assert traces.backups == [str(backup_state(project).last.path)]
    run(project, *export, later := project.folder / "later.csv")
    assert later.read_text("utf-8").count("A7") == earlier.read_text("utf-8").count("Zoë") > 0
    assert "Zoë" not in later.read_text("utf-8")
    assert client_of("A7").get("/api/v1/papers/wrens?scheme=zones").status_code == 200


def test_what_people_typed_is_reported_and_not_rewritten(project, paper, lead):
    add_person(project, "Will")
    run(project, "assign", paper, "--to", "lead", "--scheme", "zones")
    give_labels(project, lead, paper, {"s1": "AIM"}, note="As Will said.")
    give_labels(project, lead, paper, {"s2": "AIM"}, note="Williams disagrees.")
    assert "1 note" in run(project, "user", "rename", "will", "A1").output
    assert all_rows(project)["events"][0]["note"] == "As Will said."


def test_a_name_that_is_taken_changes_nothing(project, lead, client_of):
    address = f"/people/{add_person(project, 'ann').id}/pseudonym"
    client = client_of("lead")
    assert "already called" in client.post(address, data={"pseudonym": "LEAD"}).text
    assert "Replace the name of ann" in client.get(address).text
    assert "The name is now A1" in client.post(address, data={"pseudonym": "A1"}).text
