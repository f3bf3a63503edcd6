"""`model`: other people's models."""

from pathlib import Path

import click

from annotator.cli.opening import current_project
from annotator.cli.output import chosen_format, output_option
from annotator.cli.terminal import json_option, print_json, print_table, printable, scheme_option
from annotator.domain.wording import counted
from annotator.exporters.destination import whole_file
from annotator.exporters.registry import FORMATS, TABLE_FORMATS
from annotator.services.exports.units_to_predict import write_units
from annotator.services.learner import named_models
from annotator.services.learner.former_annotators import turn_into_model


@click.group()
def model() -> None:
    """Manage other people's models. `import --model` brings in their predictions."""


@model.command("list")
@scheme_option
@json_option
def list_(scheme: str, as_json: bool) -> None:
    """List a scheme's named models."""
    models = [
        {"name": x.row.name, "predictions": x.units, "papers": x.papers, "shown": x.row.shown}
        for x in named_models.list_models(current_project(), scheme)
    ]
    if as_json:
        print_json(models)
    else:
        rows = ([*(each | {"shown": "yes" if each["shown"] else ""}).values()] for each in models)
        print_table(["Model", "Predictions", "Papers", "Shown"], rows)


@model.command()
@scheme_option
@output_option("A .csv, .xlsx or .jsonl file.", required=True)
def units(scheme: str, output: Path) -> None:
    """Write the units to be predicted, as a table to fill in and import."""
    form = FORMATS[chosen_format(None, output, TABLE_FORMATS)]
    with whole_file(output) as file:
        write_units(current_project(), scheme, form, file)
    click.echo(f"Wrote {output}.")


@model.command()
@click.argument("name", required=False)
@scheme_option
def show(name: str | None, scheme: str) -> None:
    """Show annotators this model's suggestions, or with no NAME the learner's again."""
    named_models.show_model(current_project(), scheme, name)
    click.echo(printable(f"Annotators see the suggestions of {name or 'the learner'}."))


@model.command()
@click.argument("name")
@scheme_option
def remove(name: str, scheme: str) -> None:
    """Delete a model and its predictions."""
    named_models.remove_model(current_project(), scheme, name)
    click.echo(printable(f"Removed {name} and its predictions."))


@model.command()
@click.argument("person")
@click.option("--as", "name", metavar="NAME", default="", help="The model's name, if another.")
def from_annotator(person: str, name: str) -> None:
    """Turn an imported annotator into a model, in every scheme."""
    added = turn_into_model(current_project(), person, name)
    click.echo(printable(f"{person} is now a model, and no longer a person."))
    for scheme, count in added.items():
        click.echo(f"Added {counted(count, 'prediction')} in {scheme}.")
