"""`train`, `evaluate` and `simulate`."""

from pathlib import Path
from typing import Any

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import (
    column_option,
    json_option,
    print_json,
    print_table,
    progress,
    scheme_option,
    warn,
)
from annotator.domain.errors import UserError
from annotator.learning import evaluation, simulation
from annotator.learning.signals import FEATURE_GROUPS
from annotator.learning.strategies import STRATEGIES
from annotator.services.core.schemes import get_scheme, list_schemes
from annotator.services.learner.encoder_state import is_encoding_due
from annotator.services.learner.encoding import encode_papers
from annotator.services.learner.evaluation import gather
from annotator.services.learner.training import train_scheme

_MEASURES = {
    "accuracy": "Accuracy",
    "accuracy_at_changes": "At changes",  # of sentences only
    "kappa": "K",
    "micro_f": "Micro-F",  # of sets only
    "macro_f": "Macro-F",
    "calibration_error": "Calibration error",
}
_groups = click.Choice(list(FEATURE_GROUPS))


class _ModelName(click.Choice[str]):
    """The project's own models complete in a shell. Any other name may be a named model's."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return str(value)


@click.command()
@click.option("--scheme", metavar="S", help="Only this scheme.")
def train(scheme: str | None) -> None:
    """Train now, store suggestions for every paper, and wait until that is done."""
    project = current_project()
    schemes = [get_scheme(project, scheme)] if scheme else list_schemes(project)
    if is_encoding_due(project, retry=True):
        with progress("Encoding") as advance:
            if failure := encode_papers(project, advance, retry=True):
                warn(f"{failure} The model goes on without it.")
    for each in schemes:
        with progress(f"Training {each.name}") as advance:
            training = train_scheme(project, each.name, on_progress=advance)
        if training and training.error:
            raise UserError(
                f"Training {each.name} failed, and its last model stays. {training.error}"
            )
        if training:
            click.echo(
                f"{each.name}: the model is {training.model}. Labels used: {training.labels:,}."
            )


@click.command()
@scheme_option
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    type=_ModelName(evaluation.MODELS),
    help=f"A named model, or one of: {', '.join(evaluation.MODELS)}. "
    "May be repeated. The default is `default`.",
)
@click.option(
    "--test",
    multiple=True,
    metavar="PATH",
    type=click.Path(path_type=Path),
    help="Train on the project, and score on these labelled files.",
)
@column_option
@click.option("--grouping", metavar="G", help="Score the labels' groups.")
@click.option("--only", multiple=True, type=_groups, help="Use only these feature groups.")
@click.option("--without", multiple=True, type=_groups, help="Leave out these feature groups.")
@json_option
def evaluate(
    scheme: str,
    models: tuple[str, ...],
    test: tuple[Path, ...],
    columns: dict[str, str],
    as_json: bool,
    **choices: Any,
) -> None:
    """Score models in ten folds by paper, or on labelled files."""
    if columns and not test:
        raise click.UsageError("--column is for a table. Give it with --test PATH.")
    material = gather(current_project(), scheme, test, columns)
    if material.withheld:
        warn(f"Left out of training, since they are being scored: {', '.join(material.withheld)}.")
    with progress("Evaluating") as advance:
        report = evaluation.evaluate(
            material.scheme,
            material.papers,
            models or ("default",),
            named=material.named,
            test=material.test,
            options=material.options,
            on_progress=advance,
            **choices,
        )
    if as_json:
        print_json(report)
    else:
        _print_evaluation(report)


def _print_evaluation(report: dict[str, Any]) -> None:
    click.echo("Units: {units:,}. Papers: {papers:,}.".format(**report))
    for name, each in report["models"].items():
        if each.get("missing"):
            rest = "Its figures are of the rest." if each["units"] else "It has no figures."
            click.echo(f"{name} has no prediction for {each['missing']:,} of the units. {rest}")
    measures = [key for key in _MEASURES if all(key in e for e in report["models"].values())]
    print_table(
        ["Model", *(_MEASURES[key] for key in measures)],
        (
            [name, *(_figure(each[key]) for key in measures)]
            for name, each in report["models"].items()
        ),
    )
    for name, each in report["models"].items():
        labels, counts = each["confusion"]["labels"], each["confusion"]["counts"]
        figures = [each["labels"].get(label, {}) for label in labels]
        print_table(
            ["Label", "Precision", "Recall", "F", *labels],
            (
                [label, *(_figure(scores.get(key)) for key in ("precision", "recall", "f")), *row]
                for label, scores, row in zip(labels, figures, counts, strict=True)
            ),
            f"{name}: each label, and what it was guessed to be",
        )


@click.command()
@scheme_option
@click.option(
    "--strategy",
    "strategies",
    multiple=True,
    type=click.Choice(list(STRATEGIES)),
    help="May be repeated. The default is all.",
)
@click.option(
    "--seeds",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help="How many runs to average.",
)
@json_option
def simulate(scheme: str, strategies: tuple[str, ...], seeds: int, as_json: bool) -> None:
    """Replay the project's labels through the active-learning loop."""
    material = gather(current_project(), scheme)
    with progress("Simulating") as advance:
        report = simulation.simulate(
            material.scheme,
            material.papers,
            strategies or tuple(STRATEGIES),
            seeds=seeds,
            options=material.options,
            on_progress=advance,
        )
    if as_json:
        print_json(report)
    else:
        print_table(
            ["Strategy", "Labels", "Macro-F", "K"],
            (
                [name, point["labels"], _figure(point["macro_f"]), _figure(point["kappa"])]
                for name, points in report["strategies"].items()
                for point in points
            ),
        )


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
