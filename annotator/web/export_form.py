"""The fields that the forms of an export and a release share."""

from collections.abc import Mapping
from typing import Any

from flask import request
from pydantic import ValidationError
from werkzeug.datastructures import MultiDict

from annotator.domain.errors import UserError
from annotator.exporters.registry import CORPUS_FORMATS, FORMATS
from annotator.services.exports.export_choices import export_choices
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import REQUESTS
from annotator.web.access import project
from annotator.web.arguments import METADATA_FIELD, chosen_metadata, words_to_find

_SINGLE = ("what", "format", "rule", "grouping", "split", "seed", "context")
_SEVERAL = ("papers", "include", "without_annotators", "beside")


def form_values(given: MultiDict[str, str]) -> dict[str, object]:
    """For a form's template. `given` is what the form is to be filled in with."""
    formats = [FORMATS[name] for name in CORPUS_FORMATS if FORMATS[name].is_installed]
    return {
        "formats": formats,
        "choices": export_choices(project(), words_to_find()),
        "given": given,
    }


def as_form(stored: Mapping[str, Any]) -> MultiDict[str, str]:
    """The fields from which `requested_export` made the request that a job has stored."""
    wanted = REQUESTS.validate_python(stored)
    fields = [(name, str(getattr(wanted, name) or "")) for name in _SINGLE]
    fields += [(name, value) for name in _SEVERAL for value in getattr(wanted, name)]
    fields += [(METADATA_FIELD + key, value) for key, value in wanted.metadata.items()]
    ticks = {"no_text": not wanted.with_text, "weights": wanted.weights}
    return MultiDict(fields + [(name, "1") for name in ticks if ticks[name]])


def requested_export(scheme: str) -> ExportRequest:
    """The export that the form asks for. It refuses at once what would only fail in the job."""
    form = request.form
    given = {name: form[name].strip() for name in _SINGLE if form.get(name, "").strip()} | {
        "scheme": scheme,
        "with_text": "no_text" not in form,
        "weights": "weights" in form,
        "metadata": chosen_metadata(),
        **{name: form.getlist(name) for name in _SEVERAL},
    }
    try:
        wanted = REQUESTS.validate_python(given)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise UserError(f"The form's “{field}” was not understood. Choose it again.") from None
    wanted.check()
    return wanted
