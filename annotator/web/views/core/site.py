"""Small routes that every page relies on."""

import re
from typing import Any

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from annotator.services.core.blindness import waive
from annotator.services.core.jobs import get_job
from annotator.web.access import leads, me, members, project, public
from annotator.web.addresses import go_to
from annotator.web.arguments import integer

blueprint = Blueprint("site", __name__)


@blueprint.get("/health")
@public
def health() -> dict[str, str]:
    """Like every route, it answers 503 once the database has been moved or replaced."""
    return {"status": "ok"}


@blueprint.get("/colours.css")
@members
def colours() -> Response:
    """A class for each colour in the address, since the content policy forbids inline styles."""
    named = re.findall("[0-9a-fA-F]{6}", request.args.get("of", ""))
    rules = (f".colour-{colour} {{ --label: #{colour}; }}\n" for colour in named)
    kept = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response("".join(rules), mimetype="text/css", headers=kept)


@blueprint.get("/api/v1/jobs/<int:job_id>")
@leads
def job(job_id: int) -> dict[str, Any]:
    found = get_job(project(), job_id)
    state = "failed" if found.failure else found.state  # the API has no state for an upload
    return {"state": state, "done": found.done, "total": found.total, "error": found.failure}


@blueprint.post("/look")
@leads
def look_anyway() -> ResponseReturnValue:
    waive(project(), me(), request.form.getlist("paper", type=integer))
    return go_to(request.form.get("next"))
