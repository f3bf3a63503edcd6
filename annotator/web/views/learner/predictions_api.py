"""The routes by which a program gets the units to predict, and sends its predictions."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel

from annotator.services.exports.units_to_predict import page_of_units
from annotator.services.labelling.operations import Key
from annotator.services.learner.sent_predictions import save_predictions
from annotator.web.access import leads, project
from annotator.web.bodies import json_body

blueprint = Blueprint("predictions_api", __name__, url_prefix="/api/v1")


class _Sent(BaseModel):
    scheme: Key
    model: Key
    predictions: list[Any]


@blueprint.get("/schemes/<scheme>/units")
@leads
def units(scheme: str) -> dict[str, Any]:
    return page_of_units(project(), scheme, request.args.get("after"))


@blueprint.post("/predictions")
@leads
def predictions() -> dict[str, Any]:
    sent = json_body(_Sent)
    return save_predictions(project(), sent.scheme, sent.model, sent.predictions)
