"""Reading a TOML file that people edit, with errors that say what to change."""

import tomllib
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from annotator.domain.errors import UserError
from annotator.domain.wording import nearest

_PLAIN_WORDS = {
    "missing": "it is missing",
    "too_short": "it must not be empty",
    "tuple_type": "it must be a list in square brackets",
    "model_type": "it must be a table, under a heading in square brackets",
    "dict_type": "it must be a table, under a heading in square brackets",
    "string_type": "it must be text in quotes",
}


class Table(BaseModel):
    """A TOML table that names a misspelt key, with the nearest right one."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key “{key}”. {nearest(key, list(cls.model_fields))}")
        return values


class TomlError(UserError):
    """Values that do not fit their shape. `problems` are pydantic's."""

    def __init__(self, message: str, problems: Sequence[ErrorDetails] = ()) -> None:
        super().__init__(message)
        self.problems = problems


T = TypeVar("T", bound=Table)


def parse_toml(text: str, shape: type[T], file: str, **given: Any) -> T:
    """`given` holds values that come from outside the text, such as the file's own name."""
    try:
        values = tomllib.loads(text)
        for key, value in given.items():
            if values.setdefault(key, value) != value:
                raise UserError(
                    f"{file} says {key} = “{values[key]}”, but its {key} is “{value}”, from the "
                    "file's name. Remove that line, or rename the file."
                )
        return shape.model_validate(values)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file} is not valid TOML: {error}.") from None
    except ValidationError as error:
        problems = _causes(error.errors())
        raise TomlError(f"{file}: {' '.join(map(_describe, problems))}", problems) from None


def _causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """A list whose entries are all wrong is also reported as too short, which would mislead."""
    return [each for each in errors if each["type"] != "too_short"] or errors


def _describe(error: ErrorDetails) -> str:
    where = " ".join(f"no. {part + 1}" if isinstance(part, int) else part for part in error["loc"])
    message = _PLAIN_WORDS.get(error["type"], error["msg"].removeprefix("Value error, "))
    ending = "" if message.endswith((".", "?")) else "."
    return f"in {where}: {message}{ending}" if where else f"{message}{ending}"
