"""The lead's pages about the model: how good it is, and the cue phrases that it learnt."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from annotator.services.learner.cue_phrases import list_phrases, strike
from annotator.services.learner.encoder_report import encoder_report
from annotator.services.learner.model_report import model_report
from annotator.services.review.model_comparison import ask_comparison
from annotator.web.access import leads, me, project
from annotator.web.addresses import back
from annotator.web.arguments import chosen_scheme

blueprint = Blueprint("model", __name__, url_prefix="/model")


@blueprint.get("")
@leads
def index() -> str:
    scheme = chosen_scheme()
    report = model_report(project(), me(), scheme.name)
    return render_template(
        "learner/index.html",
        scheme=scheme,
        report=report,
        curve=_curve(report.quality),
        encoder=encoder_report(project()),
        asked=ask_comparison(project(), me(), scheme.name),
    )


@blueprint.get("/phrases")
@leads
def phrases() -> str:
    scheme = chosen_scheme()
    found = list_phrases(project(), me(), scheme)
    return render_template("learner/phrases.html", scheme=scheme, phrases=found)


@blueprint.post("/phrases")
@leads
def strike_phrase() -> ResponseReturnValue:
    form = request.form
    strike(project(), chosen_scheme(), form["label"], form["phrase"], struck="restore" not in form)
    return back()


def _curve(quality: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The stored points and then the latest figure, each with its share of the chart's width."""
    if not quality or not quality["curve"]:
        return []
    most = quality["labels"]
    points = [each for each in quality["curve"]["points"] if each["labels"] < most]
    points.append({"labels": most, "kappa": quality["models"]["default"]["kappa"]})
    return [e | {"x": e["labels"] / max(most, 1)} for e in points if e["kappa"] is not None]
