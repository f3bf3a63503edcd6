"""The encoder's switch, on the Model page."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from annotator.learning.options import DEFAULT_ENCODER
from annotator.services.learner.encoder_state import switch_encoder
from annotator.web.access import leads, project
from annotator.web.addresses import back

blueprint = Blueprint("encoder", __name__, url_prefix="/model/encoder")


@blueprint.post("")
@leads
def switch_on() -> ResponseReturnValue:
    switch_encoder(project(), request.form.get("name", "").strip() or DEFAULT_ENCODER)
    return back()


@blueprint.post("/off")
@leads
def switch_off() -> ResponseReturnValue:
    switch_encoder(project(), "")
    return back()
