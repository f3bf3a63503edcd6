"""The language models that a project can ask: those in its settings, and those added on a page.

Only `config.toml` can name the variable of a key. A form that could would let a lead send any of
the server's secrets to an address of her own.
"""

from pydantic import ValidationError
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.wording import nearest
from annotator.services.core.config import read_config
from annotator.services.core.language_model import LanguageModel
from annotator.services.core.named_models import checked_name
from annotator.services.core.project import Project
from annotator.storage.settings import get_setting, put_setting

_ADDED = "language-models"
_FIELDS = {"address": "address", "model": "model's name"}


def added_models(session: Session) -> dict[str, LanguageModel]:
    return {
        name: LanguageModel(address=each["address"], model=each["model"])
        for name, each in get_setting(session, _ADDED).items()
    }


def language_models(project: Project, session: Session) -> dict[str, LanguageModel]:
    """The file is read afresh, so that the server and its job runner see the same address."""
    in_file = read_config(project.folder).language_models
    taken = {name.casefold() for name in in_file}
    added = added_models(session).items()
    return in_file | {name: each for name, each in added if name.casefold() not in taken}


def find_language_model(project: Project, session: Session, name: str) -> tuple[str, LanguageModel]:
    """With its name as the settings spell it."""
    known = language_models(project, session)
    for each in known.items():
        if each[0].casefold() == name.strip().casefold():
            return each
    raise NotFoundError(
        f"There is no language model “{name}”. {nearest(name, list(known))} Add one under "
        "Other models on the Model page, or as [language_models.NAME] in config.toml."
    )


def add_language_model(project: Project, name: str, address: str, model: str) -> str:
    """Sends nothing. Gives its name, which is the service's own unless another is given."""
    try:
        settings = LanguageModel(address=address, model=model)
    except ValidationError as error:
        problem = error.errors()[0]
        why = problem["msg"].removeprefix("Value error, ")
        raise UserError(f"Check the {_FIELDS[str(problem['loc'][0])]}: {why}.") from None
    name = checked_name(name.strip() or settings.model)
    with project.database.write() as session:
        if name.casefold() in map(str.casefold, language_models(project, session)):
            raise UserError(f"There is already a language model “{name}”. Choose another name.")
        entry = {"address": settings.address, "model": settings.model}
        put_setting(session, _ADDED, get_setting(session, _ADDED) | {name: entry})
    return name


def forget_language_model(session: Session, name: str) -> None:
    """One that was added on the page. Its predictions stay."""
    added = get_setting(session, _ADDED)
    put_setting(session, _ADDED, {each: added[each] for each in added if each != name})
