"""Reading a request's JSON into a checked value."""

from typing import TypeVar

from flask import request
from pydantic import BaseModel, ValidationError

from annotator.domain.errors import UserError

Body = TypeVar("Body", bound=BaseModel)


def json_body(shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.get_data())
    except ValidationError as error:
        wrong = error.errors()[0]
        where = ".".join(map(str, wrong["loc"])) or "The body"
        raise UserError(
            f"Send JSON with the fields {', '.join(shape.model_fields)}. {where}: {wrong['msg']}."
        ) from None
