"""Reading one paper's verdicts from the project."""

from sqlalchemy.orm import Session

from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Suggestion
from annotator.exploring.verdicts import Verdict, Verdicts, gold_or_guessed, guessed
from annotator.services.core.snapshot import labelled_paper
from annotator.services.labelling.suggestions import load_suggestions, suggestions_for
from annotator.services.study.assignments import find_assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_NOBODY = 0  # no person's id, so their suggestions come from a model that saw no label there


def shared_verdicts(
    session: Session, scheme: Scheme, row: PaperRow, labelled: LabelledPaper | None = None
) -> Verdicts:
    """Gold, and elsewhere the guesses of a model that saw no label on this paper."""
    labelled = labelled or labelled_paper(session, scheme, row)
    return gold_or_guessed(scheme, labelled, _suggestions(session, _NOBODY, row, scheme))


def own_verdicts(session: Session, scheme: Scheme, row: PaperRow, user: User) -> Verdicts:
    """An annotator's latest labels, and guesses only where their work is assisted."""
    assignment = find_assignment(session, user.id, row.id, scheme.name)
    if assignment is None:
        return Verdicts(scheme, {})
    own = {
        each.unit: Verdict(each.label, "own", 1.0, each.evidence)
        for each in labelled_paper(session, scheme, row).labels
        if (each.annotator, each.round) == (user.name, assignment.round)
    }
    assisted = not assignment.blind and assignment.kind != "practice"
    guesses = _suggestions(session, user.id, row, scheme) if assisted else ()
    return Verdicts(scheme, guessed(scheme, guesses) | own)


def _suggestions(
    session: Session, user_id: int, row: PaperRow, scheme: Scheme
) -> tuple[Suggestion, ...]:
    stored = suggestions_for(session, user_id, row.id, scheme.name)
    return load_suggestions(stored) if stored else ()
