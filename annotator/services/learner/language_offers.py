"""Working out what a run of a language model would send, for the lead to confirm. Sends nothing."""

from collections import defaultdict
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from annotator.authoring.guideline_edits import UNDESCRIBED
from annotator.domain.errors import UserError
from annotator.domain.language import word_count
from annotator.domain.on_progress import OnProgress
from annotator.domain.scheme import Scheme
from annotator.domain.wording import counted
from annotator.learning.language.prompt import Instructions, passages
from annotator.services.core.language_model import LanguageModel
from annotator.services.core.named_models import checked_name, find_model
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    guideline_text,
    load_scheme,
    refuse_while_merging,
    scheme_row,
)
from annotator.services.core.scope import load_sample
from annotator.services.learner.language_chat import read_key
from annotator.services.learner.language_models import find_language_model
from annotator.storage.papers import load_paper
from annotator.storage.scope import in_scope, is_drawn
from annotator.storage.settings import get_setting
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.papers import PaperRow, UnitRow

Part = Literal["labelled", "sample", "all"]
# By a paper's row id: its revision, and the keys of the units to ask about.
Listed = dict[int, tuple[int, list[str]]]

_CHARACTERS_A_TOKEN = 4  # in English


class Wish(BaseModel):
    scheme: str
    name: str
    part: Part = "all"
    limit: int | None = None  # of units
    again: bool = False  # also those that were asked about in vain


class Offer(Wish):
    """What the lead is shown. A run sends this or less, whatever the project gains meanwhile."""

    settings: LanguageModel
    unit: str
    scheme_version: int
    guideline_version: int
    units: int = 0
    papers: int = 0
    requests: int = 0
    words: int = 0  # of the papers
    characters: int = 0  # of all the messages
    longest: int = 0  # the characters of one request
    answered: int = 0  # units of this part that need no asking
    unanswered: int = 0  # and those that were asked about in vain
    undescribed: bool = False  # for some label, the guideline has only its outline
    earlier_model: str = ""  # the service's model that gave those answers, if it was another
    example: tuple[str, str] = ("", "")  # one request's two messages

    @property
    def summary(self) -> str:
        if not self.units:
            return f"There is no {self.unit} here that {self.name} has not been asked about."
        return (
            f"To label {counted(self.units, self.unit)}, {counted(self.words, 'word')} of "
            f"{counted(self.papers, 'paper')} will go to {self.settings.address}."
        )

    @property
    def details(self) -> list[str]:
        settings, said = self.settings, []
        if self.units:
            said += [
                f"The model there is {settings.model}. It gets the scheme, the guideline and a "
                f"paragraph at a time, in {counted(self.requests, 'request')}.",
                f"That is at most {counted(self.characters, 'character')} in all, or roughly "
                f"{_tokens(self.characters)} tokens, the pieces of words by which services charge.",
                f"The longest request has roughly {_tokens(self.longest)} tokens. The model must "
                "be set to read well more than that at once, or it may miss a part unnoticed.",
            ]
            if settings.key_variable:
                said.append(f"The key in the variable {settings.key_variable} goes with them.")
        if self.answered:
            said.append(f"It has answered for {counted(self.answered, self.unit)} already.")
        if self.unanswered:
            said.append(
                f"It gave no usable answer for {counted(self.unanswered, self.unit)}, which it is "
                f"{'now' if self.again else 'not'} asked about again."
            )
        return said

    @property
    def warnings(self) -> list[str]:
        said = []
        if self.units and not self.settings.is_local:
            plain = not self.settings.address.lower().startswith("https:")
            said.append(
                f"The text leaves this computer{', unencrypted' if plain else ''}. Send only "
                "papers that you may share with that service."
            )
        if self.units and self.undescribed:
            said.append(
                "The guideline does not yet describe every label that it names. The "
                "model will answer better once you have written it, under Schemes."
            )
        if self.units and self.earlier_model:
            said.append(
                f"Earlier answers under this name came from {self.earlier_model}. To keep the two "
                "apart, give this model a name of its own."
            )
        return said


def _tokens(characters: int) -> str:
    return f"{float(f'{characters / _CHARACTERS_A_TOKEN:.2g}'):,.0f}"


def make_offer(project: Project, wish: Wish, on_progress: OnProgress) -> tuple[Offer, Listed]:
    with project.database.read() as session:
        refuse_while_merging(session, wish.scheme)
        row, scheme = scheme_row(session, wish.scheme), load_scheme(session, wish.scheme)
        name, settings = find_language_model(project, session, wish.name)
        read_key(settings)
        offer = Offer(
            **wish.model_dump(exclude={"name"}),
            name=checked_name(name),
            settings=settings,
            unit=scheme.unit,
            scheme_version=row.version,
            guideline_version=row.guideline_version,
        )
        model = asked_model(session, scheme.name, name)
        listed = _measure(session, offer, scheme, _open_units(session, offer, model), on_progress)
        earlier = get_setting(session, asked_setting(offer)).get("model", settings.model)
        if offer.answered and earlier != settings.model:
            offer.earlier_model = earlier
    return offer, listed


def asked_setting(offer: Offer) -> str:
    """Holds the service's name for the model that was last asked under this name."""
    return f"language-model-{offer.scheme}/{offer.name.casefold()}"


def asked_model(session: Session, scheme: str, name: str) -> NamedModel | None:
    model = find_model(session, scheme, name)
    if model and model.kind != "language":
        raise UserError(
            f"“{model.name}” has imported predictions in this scheme. Give the language model "
            "another name."
        )
    return model


def may_be_sent(scheme: str) -> ColumnElement[bool]:
    """The condition on a `UnitRow`, joined with its `PaperRow`."""
    return in_scope(scheme) & PaperRow.excluded.is_(None) & (PaperRow.purpose != "practice")


def _open_units(session: Session, offer: Offer, model: NamedModel | None) -> dict[int, list[str]]:
    """By paper. Counts on the offer those that were asked about before."""
    row = PredictionRow
    query = (
        select(UnitRow.paper_id, UnitRow.key, row.unit_id, row.label)
        .join_from(UnitRow, PaperRow)
        .outerjoin(row, (row.unit_id == UnitRow.id) & (row.model_id == (model.id if model else 0)))
        .where(UnitRow.kind == offer.unit, may_be_sent(offer.scheme), *_of_part(session, offer))
        .order_by(UnitRow.paper_id, UnitRow.position)
    )
    found: dict[int, list[str]] = defaultdict(list)
    taken = 0
    for paper, key, asked, label in session.execute(query):
        offer.answered += label is not None
        offer.unanswered += asked is not None and label is None
        if label is None and (asked is None or offer.again) and taken != offer.limit:
            found[paper].append(key)
            taken += 1
    return found


def _of_part(session: Session, wish: Wish) -> list[ColumnElement[bool]]:
    if wish.part == "sample":
        if load_sample(session, wish.scheme) is None:
            raise UserError(f"“{wish.scheme}” has no sample. Draw one, or ask about others.")
        return [is_drawn(wish.scheme)]
    if wish.part == "labelled":
        given = select(CurrentLabel.unit_id).join(Assignment).filter_by(scheme=wish.scheme)
        decided = select(Decision.unit_id).filter_by(scheme=wish.scheme, current=True)
        return [UnitRow.id.in_(given.where(CurrentLabel.label.is_not(None)).union(decided))]
    return []


def _measure(
    session: Session,
    offer: Offer,
    scheme: Scheme,
    units: dict[int, list[str]],
    on_progress: OnProgress,
) -> Listed:
    """Counts on the offer the very messages that would go, with all the guideline's examples."""
    instructions = instructions_for(session, offer, scheme)
    listed: Listed = {}
    common = len(whole := instructions.without())
    offer.undescribed = UNDESCRIBED in whole
    for done, (paper_id, keys) in enumerate(units.items()):
        on_progress(done, len(units))
        found = passages(load_paper(session, paper_id), scheme.unit, set(keys))
        if not found:
            continue
        if not listed:
            offer.example = instructions.without(own_sentences(session, paper_id)), found[0].message
        asked = [unit.id for each in found for unit in each.units]
        listed[paper_id] = session.get_one(PaperRow, paper_id).revision, asked
        shown = {unit.id: unit.text for each in found for unit in each.sentences}
        sizes = [common + len(each.message) for each in found]
        offer.papers += 1
        offer.units += len(asked)
        offer.requests += len(found)
        offer.words += sum(map(word_count, shown.values()))
        offer.characters += sum(sizes)
        offer.longest = max(offer.longest, *sizes)
    return listed


def instructions_for(session: Session, offer: Offer, scheme: Scheme) -> Instructions:
    return Instructions(scheme, guideline_text(session, offer.scheme, offer.guideline_version))


def own_sentences(session: Session, paper_id: int) -> list[str]:
    """All that this paper and its likely duplicates say, or said before they were mended."""
    family = session.get_one(PaperRow, paper_id).family
    query = select(UnitRow.text).join(PaperRow).where(UnitRow.kind == "sentence")
    return list(session.scalars(query.where(PaperRow.family == family)))
