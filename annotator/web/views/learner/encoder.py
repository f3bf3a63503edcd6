"""The encoder's switch, on the Model page."""

from flask import Blueprint, redirect, request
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
    return _back_to_the_switch()


@blueprint.post("/off")
@leads
def switch_off() -> ResponseReturnValue:
    switch_encoder(project(), "")
    return _back_to_the_switch()


def _back_to_the_switch() -> ResponseReturnValue:
    return redirect(f"{back().location}#encoder", 303)
