"""The lead's page about other people's models."""

from tests.support.studies import page_words


def test_the_model_page_leads_to_it(client):
    assert "/model/others?scheme=zones" in client.get("/model?scheme=zones").text
    assert "Other models" in page_words(client.get("/model/others?scheme=zones"))
