"""`doctor`: the project's health."""

from dataclasses import asdict

import click

from annotator.cli.opening import project_folder
from annotator.cli.terminal import json_option, print_json
from annotator.services.admin.doctor import examine

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the settings, schemes, database, history, learner and backups.

    The status is 1 for damage or invalid settings, and 0 for warnings.
    """
    findings = examine(project_folder())
    healthy = all(each.level != "error" for each in findings)
    if as_json:
        print_json({"healthy": healthy, "findings": [asdict(each) for each in findings]})
    else:
        for each in findings:
            level = click.style(f"{each.level:8}", fg=_COLOURS[each.level])
            click.echo(f"{level}{each.check:10}{each.text}")
    click.get_current_context().exit(0 if healthy else 1)
