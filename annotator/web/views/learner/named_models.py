"""The lead's page about other people's models."""

from flask import Blueprint, render_template

from annotator.services.learner.language_runs import language_choices
from annotator.services.learner.named_models import list_models
from annotator.web.access import leads, project
from annotator.web.arguments import chosen_scheme

blueprint = Blueprint("named_models", __name__, url_prefix="/model/others")


@blueprint.get("")
@leads
def index() -> str:
    scheme = chosen_scheme()
    models = list_models(project(), scheme.name)
    return render_template(
        "learner/named_models.html",
        scheme=scheme,
        models=models,
        language=language_choices(project(), scheme.name),
    )
