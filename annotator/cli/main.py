"""The list of commands. Each is imported only when it runs, so that help is quick."""

import gc
import os
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from annotator import __version__
from annotator.domain.errors import UserError

COMMANDS = {
    "open": ("open:open_", "Make or find a project, and open it in the browser."),
    "init": ("project:init", "Make a project."),
    "demo": ("demo:demo", "Serve a throwaway project with sample papers."),
    "serve": ("serve:serve", "Run the web server and the learner."),
    "worker": ("serve:worker", "Run the learner alone, for another host."),
    "user": ("people:user", "Add people, and manage their passwords and tokens."),
    "scheme": ("project:scheme", "Make and join schemes, or put one aside."),
    "import": ("papers:import_", "Bring in papers and labels."),
    "inspect": ("papers:inspect", "Show how a paper is read."),
    "scope": ("scope:scope", "Set which sentences or citations are labelled."),
    "sample": ("scope:sample", "Draw a random sample of them."),
    "assign": ("people:assign", "Give papers to a person."),
    "train": ("learner:train", "Train now, and store suggestions for every paper."),
    "evaluate": ("learner:evaluate", "Score models on the project's labels."),
    "model": ("named_models:model", "Manage other people's models."),
    "simulate": ("learner:simulate", "Replay known labels through active learning."),
    "suggest": ("suggest:suggest", "Have a language model label the units."),
    "predict": ("predict:predict", "Label papers outside the project with its models."),
    "agreement": ("agreement:agreement", "Report how far annotators agree."),
    "results": ("results:results", "Give each label's frequency, counted or estimated."),
    "export": ("export:export", "Write the final labels, or everyone's, to a file."),
    "search": ("exploring:search", "Find sentences or citations by words, label and section."),
    "index": ("exploring:index", "List the cited works, or write them as a table."),
    "map": ("exploring:map_", "Draw a paper's citation map as SVG."),
    "summary": ("exploring:summary", "Give a paper's aim, contrasts and basis."),
    "release": ("release:release", "Freeze a corpus with its data card, to publish."),
    "rebuild": ("rebuild:rebuild", "Put the text back into an export that has none."),
    "metadata": ("metadata:metadata", "Set papers' DOI, licence and other facts from a table."),
    "status": ("project:status", "Show the project's progress."),
    "doctor": ("doctor:doctor", "Check the project's health."),
    "backup": ("backups:backup", "Write the whole project to one file."),
    "restore": ("backups:restore", "Make a project from a backup."),
}

# At Python's default, looking for garbage among newly loaded libraries slows every start.
_OBJECTS_A_COLLECTION = 20_000


class _Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # Held to ASCII, Python can neither read nor write a name such as Zoë, and only a restart
        # changes the encoding of file names. On Windows and macOS that is always UTF-8.
        if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
            again = [sys.executable, *sys.orig_argv[1:]]
            os.execve(sys.executable, again, os.environ | {"PYTHONUTF8": "1"})
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        command: click.Command = resolve_name(f"annotator.cli.{COMMANDS[cmd_name][0]}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None
        except UnicodeEncodeError as error:
            raise click.ClickException(
                f"{error.object[:80]!r} is not valid text. Set the terminal to UTF-8."
            ) from None
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of our output has gone
        except OSError as error:
            from annotator.services.core.faults import explain_fault

            raise click.ClickException(explain_fault(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="The project's folder. The default is the current one.",
)
@click.version_option(__version__, prog_name="annotator")
@click.pass_context
def main(context: click.Context, folder: Path) -> None:
    """Label scientific papers with argumentative zones and citation functions."""
    context.obj = folder
    for stream in (sys.stdout, sys.stderr):
        # A title in Greek must not end a command on a console that cannot show it.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
