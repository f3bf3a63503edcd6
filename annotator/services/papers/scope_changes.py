"""What a mend does to the schemes' scopes, as when a new heading ends the introduction early."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from annotator.domain.paper import UnitKind
from annotator.domain.wording import counted
from annotator.services.core.schemes import load_scheme
from annotator.services.core.scope import narrowed_schemes, portion_keys
from annotator.services.study.scope_changes import hidden_note
from annotator.services.study.scope_sizes import hidden_by_paper
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import PaperRow

# By a scheme's name and kind of unit, whether each unit of a paper is in its scope.
Scoped = Mapping[tuple[str, UnitKind], Mapping[str, bool]]


def scoped_units(session: Session, paper_id: int) -> Scoped:
    """Schemes that take everything are left out."""
    found = {}
    for name, kind in narrowed_schemes(session).items():
        keys = portion_keys(session, name, paper_id).scope
        units = load_paper(session, paper_id).units(kind)
        found[name, kind] = {each.id: keys is None or each.id in keys for each in units}
    return found


def scope_changes(
    session: Session, paper: PaperRow, before: Scoped, successors: Mapping[str, tuple[str, ...]]
) -> list[str]:
    """In sentences. A unit that the mend made stood where the one that it replaces did."""
    said = []
    for (name, kind), now in scoped_units(session, paper.id).items():
        title = load_scheme(session, name).title or name
        was = dict(before.get((name, kind), {}))
        was |= {new: was[old] for old in successors.keys() & was.keys() for new in successors[old]}
        moved = [inside for key, inside in now.items() if was.get(key, inside) != inside]
        for inside, way in ((False, "left"), (True, "came into")):
            if count := moved.count(inside):
                said.append(f"{counted(count, kind)} {way} the scope of {title}.")
        if False in moved and (hidden := hidden_by_paper(session, name, paper.key)):
            said.append(hidden_note(hidden[paper.id]))
    return said
