"""`predict`: label papers that are not in the project."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from joblib import cpu_count

from annotator.cli.opening import current_project
from annotator.cli.output import chosen_format, format_option, output_option
from annotator.cli.terminal import column_option, printable, progress, warn
from annotator.domain.document import Reading
from annotator.domain.extras import require_extra
from annotator.domain.on_progress import OnProgress
from annotator.domain.wording import counted
from annotator.exporters.predicted import predicted_json
from annotator.exporters.registry import FORMATS, write_corpus
from annotator.importers.limits import Limits
from annotator.services.learner.prediction_run import Outcome, Run, predicting


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--scheme",
    "schemes",
    multiple=True,
    metavar="S",
    help="The default is one for sentences and one for citations.",
)
@format_option(list(FORMATS))
@output_option(
    "A file; for scixml, webanno and html, a folder or a .zip; with --cluster, a folder. "
    "Or in exports/."
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes. The default is one a core.")
@click.option(
    "--cluster", metavar="ADDRESS", help="Run on this Dask scheduler, and write Parquet in parts."
)
@click.option(
    "--time-limit",
    type=click.IntRange(1, 86_400),
    default=int(Limits().seconds),
    metavar="SECONDS",
    help="Give up on a file that takes longer to read.",
)
@column_option
@click.option("--json", "as_json", is_flag=True, help="Print the labelled papers as a JSON list.")
def predict(
    paths: tuple[Path, ...],
    schemes: tuple[str, ...],
    format: str | None,
    output: Path | None,
    jobs: int | None,
    cluster: str | None,
    time_limit: int,
    columns: dict[str, str],
    as_json: bool,
) -> None:
    """Label files, folders and archives with the project's models. Nothing enters the project.

    After an interruption, the same command goes on where it stopped. The status is 1 if any file
    could not be read.
    """
    limits = Limits(seconds=time_limit)
    if cluster is not None:
        _check_for_cluster(cluster, format, output, jobs, as_json)
        _on_cluster(paths, schemes, cluster, output, limits, columns)
        return
    project, form = current_project(), FORMATS[chosen_format(format, output, list(FORMATS))]
    if output is None and (format or not as_json):
        output = project.folder / "exports" / form.file_name("predicted")
    elif output and output.is_dir() and form.is_table:
        output /= form.file_name("predicted")
    if output and output.is_file() and output.resolve() in (each.resolve() for each in paths):
        raise click.UsageError(f"{output} is among the files to label. Name another output.")
    processes = jobs or cpu_count()
    with ExitStack() as stack:
        with _labelling() as advance:
            run = stack.enter_context(
                predicting(
                    project, paths, schemes, processes, advance, _name_failure, limits, columns
                )
            )
        _describe(run)
        if output and run.keys:
            write_corpus(run.corpus(), form, output)
            click.echo(f"Wrote {output}.", err=as_json)
        if as_json:
            _print_list(run)
    if run.failures:
        raise SystemExit(1)


def _check_for_cluster(
    address: str, format: str | None, output: Path | None, jobs: int | None, as_json: bool
) -> None:
    require_extra("cluster", "--cluster")
    if not address.strip():
        raise click.UsageError("--cluster needs the scheduler's address.")
    others = {each.suffix for each in FORMATS.values() if each.name != "parquet"} | {".zip"}
    if format not in (None, "parquet") or as_json or (output and output.suffix.lower() in others):
        raise click.UsageError("--cluster writes a folder of Parquet files, and no other format.")
    if jobs:
        raise click.UsageError("With --cluster, the workers' threads take the place of --jobs.")


def _on_cluster(
    paths: Sequence[Path],
    schemes: Sequence[str],
    address: str,
    output: Path | None,
    limits: Limits,
    columns: dict[str, str],
) -> None:
    from annotator.services.learner.prediction_cluster import predict_on_cluster

    project = current_project()
    output = output or project.folder / "exports" / "predicted"
    with _labelling() as advance:
        outcome = predict_on_cluster(
            project, paths, schemes, address, output, limits, advance, _name_failure, warn, columns
        )
    _describe(outcome)
    if outcome.labelled:
        click.echo(f"Wrote {output}.")
    if outcome.failures:
        raise SystemExit(1)


@contextmanager
def _labelling() -> Iterator[OnProgress]:
    try:
        with progress("Labelling") as advance:
            yield advance
    except KeyboardInterrupt:
        warn("What was done is kept. The same command goes on from there.")
        raise


def _name_failure(reading: Reading) -> None:
    click.secho(printable(f"{reading.name}: {reading.error}"), fg="red", err=True)


def _describe(run: Outcome) -> None:
    said = f"Labelled {counted(run.labelled, 'file')}"
    said += f", {run.resumed:,} of them before an interruption" * bool(run.resumed)
    said += f"; {run.failures:,} could not be read" * bool(run.failures)
    said += f"; {run.textless:,} had no text" * bool(run.textless)
    click.echo(f"{said}.", err=True)
    for model in run.models:
        name = model.scheme.name
        if model.labels_used:
            click.echo(f"{name}: trained on {counted(model.labels_used, 'label')}.", err=True)
        else:
            warn(
                f"{name}: no model is trained, so these are rough guesses from cue phrases. "
                "Once there are labels, `annotator train` makes one."
            )


def _print_list(run: Run) -> None:
    """A paper a line, so that the list is never whole in memory."""
    click.echo("[", nl=False)
    schemes = [model.scheme for model in run.models]
    for number, part in enumerate(run.parts()):
        line = json.dumps(predicted_json(part, schemes))
        click.echo(("," if number else "") + "\n" + line, nl=False)
    click.echo("\n]")
