"""Saving labels: each operation is saved, parked or refused, exactly once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictInt, ValidationError, field_validator, model_validator
from sqlalchemy import Row, bindparam, insert, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, locate
from annotator.domain.label import How
from annotator.domain.paper import split_unit_id
from annotator.domain.paper_json import evidence_json
from annotator.domain.prediction import LEARNER
from annotator.domain.scheme import SEPARATOR, Category, spelt_apart
from annotator.domain.wording import listed
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, parsed_scheme
from annotator.services.labelling.hand_in import hand_in_if_finished, take_back
from annotator.services.labelling.label_names import present_label
from annotator.services.labelling.shown import likely_shown_by
from annotator.services.study.practice import held_back, record_score
from annotator.storage.history import Change, append, version_of
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment, Event, OperationRow, ParkedOperation
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow, Version

MOST_OPERATIONS = 1000
LONGEST_TEXT = 5000
MOST_PASSAGES = 50

Key = Annotated[str, Field(min_length=1, max_length=200, coerce_numbers_to_str=True)]
# A label's name, or several as in "Aim; Gap".
LabelValue = Annotated[
    str, Field(min_length=1, max_length=LONGEST_TEXT, coerce_numbers_to_str=True)
]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Count = Annotated[StrictInt, Field(ge=0, lt=2**31)]


class EvidencePassage(BaseModel):
    text: Text
    sentence: Text | None = None
    start: Count | None = None
    end: Count | None = None
    label: Key | None = None  # which of the unit's several labels it is for


class EvidenceSpan(EvidencePassage):
    """The first passage, with any others."""

    more: Annotated[list[EvidencePassage], Field(max_length=MOST_PASSAGES - 1)] = []

    def evidence(self) -> Evidence | None:
        """With its sentences' local ids. Blank words are no evidence."""
        return Evidence.of(
            Evidence(x.text, x.sentence and split_unit_id(x.sentence)[1], x.start, x.end, x.label)
            for x in (self, *self.more)
            if x.text.strip()
        )


class _Named(BaseModel):
    id: Key


class Operation(_Named):
    """A unit's whole new state: what it leaves out is cleared."""

    unit: Text
    scheme: Key
    label: LabelValue | None
    evidence: EvidenceSpan | None = None
    note: Text | None = None
    unsure: bool = False
    how: How = "chosen"
    shown: LabelValue | None = None
    shown_by: Text | None = ""  # as it came with the suggestions; if left out, the server infers it
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    assignment: Count | None = None
    base: Count | None = None
    follows: Key | None = None  # the operation whose result is the base, when not yet answered
    scheme_version: Count | None = None  # the version in which `label` and `shown` are named
    guideline_version: Count | None = None
    # True hands the paper in whenever it is finished, as in a stream. Where a unit may get a
    # further label, its changes say "later", and an operation with "only" saves nothing else.
    hand_in: bool | Literal["later", "only"] = False

    @field_validator("evidence", mode="before")
    @classmethod
    def _plain_words(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspelt_fields(cls, sent: dict[str, Any]) -> dict[str, Any]:
        """Refuse a field that is nearly one of ours, since a misspelt `evidence` would clear it."""
        if "label" not in sent and isinstance(listed := sent.get("labels"), list):
            sent = sent | {"label": SEPARATOR.join(map(str, listed)) or None}
        for key in sorted(sent.keys() - cls.model_fields.keys()):
            # Clients have fields of their own, such as `shown_at`, that resemble `shown_by`.
            lacking = cls.model_fields.keys() - sent.keys() - {"shown_by"}
            if close := get_close_matches(key.casefold(), lacking, n=1, cutoff=0.75):
                raise ValueError(f"There is no field {key!a}. Did you mean “{close[0]}”?")
        return sent


class _NoLongerAppliesError(Exception):
    """The operation was right when it was made, so it is parked and not refused."""


_ANSWER = select(OperationRow.answer).filter_by(user_id=bindparam("user"), key=bindparam("key"))
_REMEMBER = insert(OperationRow)
_Target = Row[*tuple[Any, ...]]  # a row of the next statement
_TARGETS = (
    select(
        Assignment.id,
        Assignment.user_id,
        Assignment.paper_id,
        Assignment.state,
        Assignment.blind,
        Assignment.exposed_at,
        Assignment.labelled,
        Assignment.kind.label("work"),
        PaperRow.excluded,
        UnitRow.id.label("unit_id"),
        UnitRow.kind,
        UnitRow.retired,
        SchemeRow.version,
        SchemeRow.guideline_version,
        Version.text,
    )
    .join_from(PaperRow, UnitRow)
    .join(Assignment, Assignment.paper_id == PaperRow.id)
    .join(SchemeRow, SchemeRow.name == Assignment.scheme)
    .join(Version, (Version.scheme == SchemeRow.name) & (Version.number == SchemeRow.version))
    .where(PaperRow.key == bindparam("paper"), UnitRow.key == bindparam("unit"))
    .where(Assignment.user_id == bindparam("user"), Assignment.scheme == bindparam("scheme"))
    .where(Version.kind == "scheme")
    .order_by(Assignment.round.desc())
)


def save_operations(
    project: Project, user: User, operations: Sequence[Any]
) -> list[dict[str, Any]]:
    """Apply operations in order, and give an answer for each once all are committed."""
    if len(operations) > MOST_OPERATIONS:
        raise UserError(f"Send at most {MOST_OPERATIONS} operations at a time. None was saved.")
    with project.database.write(person=user.id) as session:
        return [_answer(session, user, sent) for sent in operations]


def _answer(session: Session, user: User, sent: Any) -> dict[str, Any]:
    if not isinstance(sent, dict):
        return {"id": None, **_refused("An operation is an object: id, unit, scheme and label.")}
    try:
        key = _Named.model_validate(sent).id
    except ValidationError as error:
        given = sent.get("id")
        return {"id": given if isinstance(given, str) else None, **_refused(_problem(error))}
    answer = _earlier_answer(session, user.id, key)
    if answer is None:
        try:
            answer = apply_operation(session, user.id, Operation.model_validate(sent))
        except ValidationError as error:
            answer = _refused(_problem(error))
        except UserError as error:
            answer = _refused(str(error))
        session.connection().execute(_REMEMBER, {"user_id": user.id, "key": key, "answer": answer})
    return {"id": sent["id"]} | answer


def _refused(reason: str) -> dict[str, Any]:
    return {"status": "refused", "reason": reason}


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    if not first["loc"]:
        return first["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}."


def _earlier_answer(session: Session, user_id: int, key: str) -> dict[str, Any] | None:
    return session.connection().execute(_ANSWER, {"user": user_id, "key": key}).scalar()


def apply_operation(session: Session, user_id: int, operation: Operation) -> dict[str, Any]:
    """Save it or park it. One that could never have been right raises `UserError`."""
    target = _target(session, user_id, operation)
    if not operation.hand_in:
        return _save_or_park(session, user_id, operation, target)
    # Saves write past the session, so its copy of the assignment may be old.
    reread = partial(session.get_one, Assignment, target.id, populate_existing=True)
    if operation.hand_in == "only":
        hand_in_if_finished(session, reread())
        session.flush()
        return {"status": "saved"}
    if target.state == "handed_in":
        with suppress(_NoLongerAppliesError):
            _change(session, operation, target)  # one that is refused must not reopen the paper
            take_back(session, reread())
        target = _target(session, user_id, operation)
    answer = _save_or_park(session, user_id, operation, target)
    session.flush()
    if operation.hand_in is True:
        hand_in_if_finished(session, reread())
        session.flush()
    return answer


def _save_or_park(
    session: Session, user_id: int, operation: Operation, target: _Target
) -> dict[str, Any]:
    try:
        change = _change(session, operation, target)
        _check_still_applies(session, user_id, operation, target)
    except _NoLongerAppliesError as reason:
        session.add(
            ParkedOperation(
                assignment_id=target.id,
                unit_id=target.unit_id,
                operation=operation.model_dump(exclude_defaults=True)
                | {"scheme_version": operation.scheme_version or target.version},
                reason=str(reason),
            )
        )
        return {"status": "parked", "reason": str(reason)}
    versions = append(session, target.id, operation.scheme, {target.unit_id: change})
    if target.work == "practice":
        record_score(session, session.get_one(Assignment, target.id))
    answer = {"status": "saved", "version": versions[target.unit_id]}
    if change.evidence:  # typed words may now have a position
        named = parsed_scheme(operation.scheme, target.text).named(change.evidence)
        answer["evidence"] = evidence_json(named, split_unit_id(operation.unit)[0])
    return answer


def force_operation(session: Session, user_id: int, operation: Operation) -> None:
    """Save a parked operation where someone placed it, whatever has happened since."""
    target = _target(session, user_id, operation)
    if target.retired:
        raise UserError(f"That {target.kind} is no longer in the paper. Choose another.")
    try:
        change = _change(session, operation, target)
    except _NoLongerAppliesError as reason:
        raise UserError(f"{reason} Give the label again in the paper itself.") from None
    append(session, target.id, operation.scheme, {target.unit_id: change})


def _target(session: Session, user_id: int, operation: Operation) -> _Target:
    paper, unit = split_unit_id(operation.unit)
    where = {"paper": paper, "unit": unit, "user": user_id, "scheme": operation.scheme}
    for target in session.connection().execute(_TARGETS, where).all():
        if operation.assignment in (None, target.id):
            return target
    load_scheme(session, operation.scheme)  # names a misspelt one
    raise UserError(
        f"You have no assignment with the unit “{operation.unit}” in “{operation.scheme}”. "
        "Check the unit's id, and that its paper is assigned to you."
    )


def _change(session: Session, operation: Operation, target: _Target) -> Change:
    scheme = parsed_scheme(operation.scheme, target.text)
    if scheme.unit != target.kind:
        raise UserError(f"“{scheme.name}” labels {scheme.unit}s, and this unit is a {target.kind}.")
    today = partial(
        present_label, session, scheme, target.version, version=operation.scheme_version
    )
    label, shown, saw_suggestion = None, None, False
    if operation.label and (label := today(operation.label)) is None:
        raise _NoLongerAppliesError(_why_gone(operation.label, today))
    if operation.shown:
        with suppress(UserError):  # a client's own model may suggest what it likes
            shown, saw_suggestion = today(operation.shown), True
    shown_by = operation.shown_by if shown else None
    if shown and shown_by == "":
        where = (target.user_id, target.paper_id, scheme.name, target.unit_id)
        shown_by = likely_shown_by(session, *where, shown.id)
    return Change(
        label.id if label else None,
        # A client that shows a suggestion has seen one, wherever it came from.
        blind=target.blind and target.exposed_at is None and not saw_suggestion,
        evidence=scheme.with_ids(_evidence(session, operation, target.paper_id, today), label),
        note=operation.note or "",
        unsure=operation.unsure,
        how=operation.how,
        shown=shown.id if shown else None,
        shown_by=None if shown_by == LEARNER else shown_by,
        seconds=operation.seconds,
        guideline=operation.guideline_version or target.guideline_version,
    )


def _why_gone(label: str, today: Callable[[str], Category | None]) -> str:
    names = spelt_apart(label)
    with suppress(UserError):  # in a scheme of one label, a name may hold the separator
        if len(names) > 1 and all(map(today, names)):
            return f"The scheme no longer allows {listed(names)} together."
    return f"The label {label} was split or taken out of the scheme."


def _evidence(
    session: Session, operation: Operation, paper_id: int, today: Callable[[str], Category | None]
) -> Evidence | None:
    """Its passages with their places, and with their labels' present names."""
    given = operation.evidence.evidence() if operation.evidence else None
    if given is None:
        return None
    given = given.relabelled(lambda name: label.name if (label := today(name)) else None)
    return locate(load_paper(session, paper_id), split_unit_id(operation.unit)[1], given)


def _check_still_applies(
    session: Session, user_id: int, operation: Operation, target: _Target
) -> None:
    if target.retired:
        raise _NoLongerAppliesError(f"This {target.kind} was changed or taken out of the paper.")
    if target.excluded is not None:
        raise _NoLongerAppliesError("The lead took this paper out of the project.")
    if target.state != "open":
        what = "handed in" if target.state == "handed_in" else "closed by the lead"
        raise _NoLongerAppliesError(f"This paper had been {what}.")
    if not target.labelled and (
        reason := held_back(session, session.get_one(Assignment, target.id))
    ):
        raise _NoLongerAppliesError(reason)
    base = operation.base
    if operation.follows is not None:
        base = (_earlier_answer(session, user_id, operation.follows) or {}).get("version", base)
    if base is not None and _changed_since(session, target, base):
        raise _NoLongerAppliesError(
            "A newer label was given in another tab or on another computer."
        )


def _changed_since(session: Session, target: _Target, base: int) -> bool:
    """Whether the label was judged anew since `base`. Copies by merges and mends do not count."""
    if base == version_of(session, target.id, target.unit_id):
        return False
    own = select(Event.at).filter_by(assignment_id=target.id, unit_id=target.unit_id)
    times = session.scalars(own.order_by(Event.id)).all()
    return base > len(times) or not set(times[base:]) <= set(times[:base])
