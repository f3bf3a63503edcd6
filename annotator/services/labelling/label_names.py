"""Which of today's labels a name stands for, after the renames and merges since it was used."""

from sqlalchemy.orm import Session

from annotator.domain.scheme import Category, Scheme
from annotator.services.core.schemes import load_scheme
from annotator.storage.tables.study import Relabelling


def present_label(
    session: Session, scheme: Scheme, latest: int, name: str, version: int | None
) -> Category | None:
    """The label of `scheme`, whose version is `latest`, for a name from `version`.

    It becomes what the labels that were stored at the time became, so it is None if they were
    cleared or the label was removed. Each label of a set goes its own way, and the set is None if
    one of them is, or if the scheme now forbids it. A name that no version has had raises
    `UserError`.
    """

    def at(number: int) -> Scheme:
        return scheme if number == latest else load_scheme(session, scheme.name, number)

    tried = (version or latest, *range(latest, 0, -1))
    named_in = next((number for number in tried if at(number).find(name)), latest)

    def heir_of(label: Category) -> Category | None:
        for number in range(named_in + 1, latest + 1):
            relabelling = session.get(Relabelling, (scheme.name, number, label.id))
            heir = relabelling.became if relabelling else label.id
            if heir is None:
                return None
            # A merge of an unused label is not recorded, but leaves its name as the heir's alias.
            then = at(number)
            label = then.by_id.get(heir) or then.find(label.name) or label
        return scheme.by_id.get(label.id)

    parts = at(named_in).require(name).parts
    heirs = list(filter(None, map(heir_of, parts)))
    if len(heirs) < len(parts):
        return None
    given = {part.id for part in parts}
    # As in a merge, an heir that stands alone gives way to the unit's other labels.
    value = scheme.together([x for x in heirs if x.id in given or not x.exclusive] or heirs[:1])
    if len(value.parts) > 1 and any(part.exclusive for part in value.parts):
        return None
    return value if scheme.multiple or len(value.parts) == 1 else None
