"""The fields that the forms of an export and a release share."""

from flask import request
from pydantic import ValidationError

from annotator.domain.errors import UserError
from annotator.exporters.registry import CORPUS_FORMATS, FORMATS, format_named
from annotator.exporters.splits import parse_shares
from annotator.services.export_choices import export_choices
from annotator.services.export_request import ExportRequest
from annotator.services.exports import REQUESTS
from annotator.web.access import project
from annotator.web.arguments import chosen_metadata


def form_values() -> dict[str, object]:
    formats = [FORMATS[name] for name in CORPUS_FORMATS]
    return {"formats": formats, "choices": export_choices(project())}


def requested_export(scheme: str) -> ExportRequest:
    """Refuses at once what would only fail in the job."""
    form = request.form
    single = ("what", "format", "rule", "grouping", "split", "seed")
    given = {name: form[name].strip() for name in single if form.get(name, "").strip()} | {
        "scheme": scheme,
        "with_text": "no_text" not in form,
        "metadata": chosen_metadata(),
        **{name: form.getlist(name) for name in ("papers", "include", "without_annotators")},
    }
    try:
        wanted = REQUESTS.validate_python(given)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise UserError(f"The form's “{field}” was not understood. Choose it again.") from None
    format_named(wanted.format, CORPUS_FORMATS).check_text(wanted.with_text)
    if wanted.split:
        parse_shares(wanted.split)
    return wanted
