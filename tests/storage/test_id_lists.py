from sqlalchemy import select

from annotator.storage.id_lists import among
from annotator.storage.tables.people import User


def test_a_list_may_be_longer_than_either_database_takes_parameters(project, lead, ann):
    many = [lead.id, *range(10**6, 10**6 + 260_000)]
    with project.database.read() as session:
        for ids, found in ((many, [lead.id]), ([], [])):
            assert list(session.scalars(select(User.id).where(among(User.id, ids)))) == found
        assert list(session.scalars(select(User.id).where(~among(User.id, [lead.id])))) == [ann.id]
