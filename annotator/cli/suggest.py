"""`suggest`: asking a language model."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import json_option, print_json, printable, progress, scheme_option, warn
from annotator.domain.errors import UserError
from annotator.services.learner.language_offers import Offer, Part, Wish, make_offer
from annotator.services.learner.language_runs import run_here

_NOTHING = {"answered": 0, "unanswered": 0, "left": 0, "misquoted": 0, "problem": "", "faults": {}}


@click.command()
@scheme_option
@click.option("--model", "name", required=True, metavar="NAME", help="Its name in the settings.")
@click.option(
    "--part",
    type=click.Choice(get_args(Part)),
    default="all",
    help="The units that people have labelled, the sample, or all in scope, which is the default.",
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most so many units.")
@click.option("--again", is_flag=True, help="Also pay again for units that got no usable answer.")
@click.option("--dry-run", is_flag=True, help="Show the amount and one request. Send nothing.")
@click.option("--yes", "-y", is_flag=True, help="Confirm what is shown without being asked.")
@json_option
def suggest(dry_run: bool, yes: bool, as_json: bool, **wish: Any) -> None:
    """Have a language model label the scheme's units. Run it again to go on where it ended."""
    project = current_project()
    with progress("Counting") as advance:
        offer, listed = make_offer(project, Wish(**wish), advance)
    _show(offer)
    if dry_run or not offer.units:
        if as_json:
            print_json(_json(offer) | {"left": offer.units, "example": offer.example})
        elif offer.units:
            click.echo(printable("\n\n".join(offer.example)))
        return
    if not (yes or _confirmed()):
        raise UserError("Nothing was sent. Answer y, or add --yes, to send it.")
    with _interruptible() as interrupted, progress(f"Asking {offer.name}") as advance:
        run = run_here(project, offer, listed, advance, interrupted.is_set)
    if as_json:
        print_json(_json(offer) | (run.job.result or {}))
    click.echo(printable(" ".join(run.outcome)), err=as_json)
    if not run.is_whole:
        raise UserError(f"{run.job.error or ''} Run the same command to go on.".strip())
    if run.job.result and not run.job.result["answered"]:
        raise UserError("No answer was of use. Check the model, and then add --again.")


def _show(offer: Offer) -> None:
    for line in (offer.summary, *offer.details):
        click.echo(printable(line), err=True)
    if offer.unanswered and not offer.again:
        click.echo("Add --again to ask about those once more.", err=True)
    for line in offer.warnings:
        warn(line)


def _confirmed() -> bool:
    try:
        return click.confirm("Send it?", err=True)
    except click.Abort:  # there is nobody to ask
        return False


def _json(offer: Offer) -> dict[str, Any]:
    amounts = offer.model_dump(include={"units", "papers", "requests", "words", "characters"})
    return {"model": offer.name, "address": offer.settings.address} | amounts | _NOTHING


@contextmanager
def _interruptible() -> Iterator[threading.Event]:
    """The first Ctrl+C waits for the answers that are being paid for. The second does not."""
    interrupted = threading.Event()

    def note(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, before)
        warn("Waiting for answers that are on their way. Press Ctrl+C again to give them up.")

    before = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)
