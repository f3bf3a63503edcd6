"""The labels whose uses a lead has merged into another's, or cleared. Nothing undoes either."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.scheme import Category, Scheme
from annotator.domain.wording import listed
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.storage.tables.schemes import Version
from annotator.storage.tables.study import Relabelling


@dataclass(frozen=True)
class Merge:
    label: Category  # as it last stood, under a name that no other label has
    into: str | None  # the present label's name; None when its uses were cleared
    labels: int
    version: int  # the scheme's last with this label
    at: datetime


def merges_of(session: Session, scheme: Scheme) -> list[Merge]:
    query = select(Relabelling).filter_by(scheme=scheme.name)
    rows = session.scalars(query.order_by(Relabelling.version, Relabelling.label)).all()
    merges, taken = [], {name.casefold() for name in scheme.names}
    for row in rows:
        became = row.became
        for later in rows:
            if later.version > row.version and later.label == became:
                became = later.became
        label = load_scheme(session, scheme.name, row.version - 1).by_id[row.label]
        if label.id in scheme.by_id:  # it was brought back since
            label = scheme.by_id[label.id]
        elif label.name.casefold() in taken:
            label = label.model_copy(update={"name": f"{label.name} (version {row.version - 1})"})
        taken.add(label.name.casefold())
        into = scheme.by_id.get(became or "")
        at = session.get_one(Version, (scheme.name, "scheme", row.version)).created_at
        merges.append(Merge(label, into.name if into else None, row.labels, row.version - 1, at))
    return merges


def merges_in_words(merges: list[Merge]) -> str:
    """As in "A was merged into B". Empty if labels were at most cleared."""
    moved = [x for x in merges if x.into not in (None, x.label.name)]
    return listed(list(dict.fromkeys(f"{x.label.name} was merged into {x.into}" for x in moved)))


def not_restored(project: Project, name: str, version: int) -> list[str]:
    """The names of that version's labels whose uses have been merged or cleared since."""
    with project.database.read() as session:
        merges = merges_of(session, load_scheme(session, name))
        ids = {each.label.id for each in merges if each.version >= version}
        return [x.name for x in load_scheme(session, name, version).labels if x.id in ids]
