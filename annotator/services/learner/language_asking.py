"""Asking a language model about the units of a confirmed offer.

A unit is stored as unanswered *before* its request goes out, and that is taken back only if the
service surely did no work. So no unit is paid for twice, whether a run is killed or another runs
beside it.

- A busy or unreachable service leaves the units unasked. The run waits as `Retry-After` says, or
  longer each time. It ends after six tries, three if nothing answers, or a wait over 15 minutes.
- A refused key or model, or a redirect, leaves them unasked and ends the run.
- A request that is refused (400), or fails three times (500), leaves them unasked. One that hangs
  or breaks off leaves them unanswered. Three such requests in a row end the run.
- Nonsense leaves them unanswered, and ends the run after 20 in a row.
"""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.learning.language.answers import Answers, read_answers
from annotator.learning.language.prompt import Passage, answer_shape, passages
from annotator.services.core.named_models import find_model, store_predictions
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, merging_scheme, scheme_row
from annotator.services.learner.language_chat import Chat, LostError, NotAnsweredError, RefusedError
from annotator.services.learner.language_offers import (
    Listed,
    Offer,
    instructions_for,
    may_be_sent,
    own_sentences,
)
from annotator.storage.id_lists import among
from annotator.storage.papers import load_paper
from annotator.storage.tables.named_models import PredictionRow
from annotator.storage.tables.papers import PaperRow, UnitRow

# After so many requests in a row, going on would only waste time or money.
_MOST_FAILURES, _MOST_NONSENSE = 3, 20
_WATCH_SECONDS = 0.5


class _StoppedError(NotAnsweredError):
    """The run was stopped while a request waited for its turn."""


@dataclass(frozen=True)
class _Request:
    paper_id: int
    instructions: str
    passage: Passage


class Asking:
    """One run. Each of its threads sends a request at a time."""

    def __init__(
        self,
        project: Project,
        offer: Offer,
        listed: Listed,
        model_id: int,
        told_to_stop: Callable[[], bool],
    ) -> None:
        self._project, self._offer, self._listed, self._model_id = project, offer, listed, model_id
        with project.database.read() as session:
            self._scheme = load_scheme(session, offer.scheme, offer.scheme_version)
            self._instructions = instructions_for(session, offer, self._scheme)
        self._chat = Chat(offer.settings, self._wait)
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._told_to_stop, self._not_before = told_to_stop, 0.0
        self._failures = self._nonsense = 0
        self._error: Exception | None = None
        self.asked = self.misquoted = 0  # units
        self.faults = Counter[str]()  # units that were left unanswered, by cause
        self.problem = ""  # why a request last failed

    def run(self, seed: int, report: Callable[[], None]) -> None:
        """Calls `report` twice a second. Answers that are on their way are always waited for."""
        requests = self._requests(seed)
        ends = [threading.Event() for _ in range(self._offer.settings.parallel)]
        report()
        for end in ends:
            threading.Thread(target=self._work, args=(requests, end), daemon=True).start()
        try:
            for end in ends:
                while not end.wait(_WATCH_SECONDS):
                    report()
                    if self._told_to_stop():
                        self._stop.set()
        finally:
            self._stop.set()
        if self._error:
            raise self._error

    def _requests(self, seed: int) -> Iterator[_Request]:
        """Papers come in a new order each run, so a few that always fail cannot block the rest."""
        for paper_id in random.Random(seed).sample(list(self._listed), len(self._listed)):
            keys = set(self._listed[paper_id][1])
            with self._project.database.read() as session:
                if not (left := self._unasked(session, paper_id) & keys):
                    continue
                paper, own = load_paper(session, paper_id), own_sentences(session, paper_id)
            instructions = self._instructions.without(own)
            for passage in passages(paper, self._scheme.unit, keys):
                if passage.only(left).units:
                    yield _Request(paper_id, instructions, passage)

    def _work(self, requests: Iterator[_Request], end: threading.Event) -> None:
        try:
            while True:
                with self._lock:
                    request = next(requests, None)
                if request is None:
                    return
                self._wait(0)
                self._ask(request)
        except _StoppedError:
            pass
        except Exception as error:  # `run` raises it
            self._error = self._error or error
            self._stop.set()
        finally:
            end.set()

    def _wait(self, seconds: float) -> None:
        """Until a request may go. A pause that the service asks of one thread holds for all."""
        rate = self._offer.settings.requests_per_minute
        with self._lock:
            self._not_before = max(self._not_before, time.monotonic() + seconds)
        while not self._stop.wait(min(self._not_before - time.monotonic(), 60)):
            if self._told_to_stop():
                break
            with self._lock:
                if time.monotonic() >= self._not_before:
                    self._not_before = time.monotonic() + (60 / rate if rate else 0)
                    return
        raise _StoppedError

    def _ask(self, request: _Request) -> None:
        passage = self._claim(request)
        if not passage.units:
            return
        shape = answer_shape(self._scheme, len(passage.units))
        try:
            text = self._chat.ask(request.instructions, passage.message, shape)
        except NotAnsweredError as error:
            self._release(request.paper_id, passage)
            if not isinstance(error, RefusedError):
                raise
            self._note_failure(error, 0)
        except LostError as error:
            self._note_failure(error, len(passage.units))
        else:
            answers = read_answers(text, self._scheme, passage, self._offer.name)
            self._store(request.paper_id, answers)
            self._note_answers(answers, len(passage.units))

    def _note_failure(self, error: UserError, asked: int) -> None:
        with self._lock:
            self.asked += asked
            self.faults["lost"] += asked
            self.problem = str(error)
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                raise UserError(f"{_MOST_FAILURES} requests in a row failed. {error}")

    def _note_answers(self, answers: Answers, asked: int) -> None:
        with self._lock:
            self.asked += asked
            self.misquoted += answers.misquoted
            self.faults += answers.faults
            self._failures = 0
            self._nonsense = 0 if answers.predictions else self._nonsense + 1
            if self._nonsense >= _MOST_NONSENSE:
                raise UserError(
                    f"{_MOST_NONSENSE} answers in a row were of no use. The model may be too "
                    "small, or its context too short for the guideline."
                )

    def _unasked(self, session: Session, paper_id: int) -> set[str]:
        """None of a paper that has changed since the offer, or has left the scope."""
        asked = select(PredictionRow.unit_id).filter_by(model_id=self._model_id, paper_id=paper_id)
        query = (
            select(UnitRow.key)
            .join(PaperRow)
            .where(PaperRow.id == paper_id, PaperRow.revision == self._listed[paper_id][0])
            .where(may_be_sent(self._offer.scheme), UnitRow.id.not_in(asked))
        )
        return set(session.scalars(query))

    def _claim(self, request: _Request) -> Passage:
        """The part of the passage that this run alone may now ask about."""
        name = self._offer.scheme
        with self._project.database.write() as session:
            self._require_model(session)
            changed = scheme_row(session, name).version != self._offer.scheme_version
            if changed or merging_scheme(session) == name:
                raise UserError("The scheme has changed since this was confirmed. Confirm again.")
            passage = request.passage.only(self._unasked(session, request.paper_id))
            keys = [each.id for each in passage.units]
            store_predictions(session, self._scheme, self._model_id, request.paper_id, (), keys)
        return passage

    def _release(self, paper_id: int, passage: Passage) -> None:
        with self._project.database.write() as session:
            forget_unanswered(session, self._model_id, paper_id, [x.id for x in passage.units])

    def _store(self, paper_id: int, answers: Answers) -> None:
        """With the labels as they were called in the request, unless one has gone since."""
        with self._project.database.write() as session:
            self._require_model(session)
            scheme, present = self._scheme, load_scheme(session, self._offer.scheme).by_id
            kept = [x for x in answers.predictions if scheme.require(x.label).id in present]
            store_predictions(session, scheme, self._model_id, paper_id, kept)

    def _require_model(self, session: Session) -> None:
        model = find_model(session, self._offer.scheme, self._offer.name)
        if model is None or (model.id, model.kind) != (self._model_id, "language"):
            raise UserError(f"“{self._offer.name}” was removed while it was being asked.")


def forget_unanswered(
    session: Session, model_id: int, paper_id: int, keys: Collection[str]
) -> None:
    """Let these units be asked about once more, unless they have an answer."""
    row, wanted = PredictionRow, set(keys)
    own = (row.model_id == model_id) & (row.paper_id == paper_id) & row.label.is_(None)
    found = session.execute(select(UnitRow.id, UnitRow.key).join(row).where(own))
    units = [unit for unit, key in found if key in wanted]
    session.execute(delete(row).where(own, among(row.unit_id, units)))
