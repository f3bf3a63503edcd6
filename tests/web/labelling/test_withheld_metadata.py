"""Metadata that the lead withholds reaches no annotator."""

from annotator.services.labelling.hand_in import hand_in
from annotator.services.papers.published_columns import choose_columns
from annotator.services.study.assignments import assign, list_assignments
from annotator.services.study.discussion import open_discussion
from tests.support.studies import add_person, bring_in_text, give_labels

FACTS = {"venue": "Ibis", "notes": "SECRET doubts", "source": "SECRET friend"}


def test_annotators_get_only_the_published_columns(project, ann, client, client_of):
    paper = bring_in_text(project, "robins", metadata=FACTS)
    # One value that looks private withholds its column in every paper.
    bring_in_text(project, "owls", [["Owls hoot."]], metadata={"source": "C:\\papers\\owls.pdf"})
    for person in (ann, add_person(project, "bob")):
        assign(project, [paper], person.name, "zones", True)
        give_labels(project, person, paper, ["AIM"] * 8)
        hand_in(project, person, list_assignments(project, person)[0].id)
    open_discussion(project, paper, "zones")
    hers, api = client_of("ann"), f"/api/v1/papers/{paper}"
    desk = f"/desk/{list_assignments(project, ann)[0].id}"
    for address in (api, f"{api}?scheme=zones", desk, f"/adjudication/zones/{paper}"):
        reply = hers.get(address)
        assert (reply.status_code, "SECRET" in reply.text) == (200, False), address
        assert '"metadata"' in reply.text
    assert hers.get(api).json["metadata"] == {"venue": "Ibis"}
    assert client.get(api).json["metadata"] == FACTS
    choose_columns(project, ["notes"], ["venue"])
    assert hers.get(api).json["metadata"] == {"notes": FACTS["notes"]}
