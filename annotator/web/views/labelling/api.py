"""The routes that scripts rely on: reading a paper and saving labels."""

import json
from typing import Any

from flask import Blueprint, request

from annotator.domain.errors import UserError
from annotator.services.labelling.desk import paper_for
from annotator.services.labelling.operations import save_operations
from annotator.web.access import me, members, project

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.get("/papers/<paper:key>")
@members
def paper(key: str) -> dict[str, Any]:
    return paper_for(project(), me(), key, request.args.get("scheme"))


@blueprint.post("/labels")
@members
def labels() -> dict[str, Any]:
    try:
        body = json.loads(request.get_data())
    except (ValueError, RecursionError):
        body = None
    operations = body.get("operations") if isinstance(body, dict) else None
    if not isinstance(operations, list):
        raise UserError('Send JSON of the form {"operations": [...]}.')
    return {"results": save_operations(project(), me(), operations)}
