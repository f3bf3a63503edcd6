"""The HTTP API's description: openapi.yaml, with the shapes that the server checks requests by."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from flask import Blueprint, request
from pydantic import TypeAdapter

from annotator import __version__
from annotator.domain.edits import Edit
from annotator.services.labelling.operations import Operation
from annotator.services.learner.sent_predictions import SentPrediction
from annotator.web.access import public

blueprint = Blueprint("openapi", __name__)


@blueprint.get("/api/v1/openapi.json")
@public
def describe() -> dict[str, Any]:
    return _description() | {"servers": [{"url": request.script_root or "/"}]}


@cache
def _description() -> dict[str, Any]:
    text = files("annotator.web").joinpath("openapi.yaml").read_text("utf-8")
    description: dict[str, Any] = yaml.safe_load(text)
    description["info"]["version"] = __version__
    for methods in description["paths"].values():
        for operation in methods.values():
            operation["responses"]["default"] = {"$ref": "#/components/responses/Error"}
    schemas = description["components"]["schemas"]
    shapes: dict[str, Any] = {"Operation": Operation, "Edit": Edit, "Prediction": SentPrediction}
    for name, shape in shapes.items():
        schemas[name] = TypeAdapter(shape).json_schema(ref_template="#/components/schemas/{model}")
        schemas |= schemas[name].pop("$defs")
    for labelled in (schemas["Operation"], schemas["Prediction"]):
        labelled["properties"]["evidence"]["anyOf"].append({"type": "string"})
        labelled["properties"]["labels"] = {"type": "array", "items": {"type": "string"}}
        labelled["required"].remove("label")
        labelled["anyOf"] = [{"required": ["label"]}, {"required": ["labels"]}]
    return description
