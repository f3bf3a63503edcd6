"""`user` and `assign`."""

import sys

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import scheme_option, warn
from annotator.domain.errors import UserError
from annotator.services.accounts import logins, tokens
from annotator.services.admin.hosts import link_to, server_address, shared_addresses
from annotator.services.admin.pseudonyms import replace_name
from annotator.services.admin.serving import expected_settings
from annotator.services.core.project import Project
from annotator.services.study import assignments, membership
from annotator.storage.tables.people import Role

_password_option = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input."
)


@click.group()
def user() -> None:
    """Add people, and manage their passwords and tokens."""


@user.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["annotator", "lead"]), default="annotator")
@_password_option
def add(name: str, role: Role, password_stdin: bool) -> None:
    """Add a person. Without a password, print their invitation link."""
    project = current_project()
    secret = logins.add_user(project, name, role, _read_password() if password_stdin else None)
    click.echo(_link(project, secret) if secret else f"Added {name}.")


@user.command()
@click.argument("name")
@_password_option
def password(name: str, password_stdin: bool) -> None:
    """Set a person's password, or print a link with which they choose one."""
    project = current_project(lenient=True)
    if password_stdin:
        logins.set_password(project, name, _read_password())
        click.echo(f"Changed the password of {name}.")
    else:
        click.echo(_link(project, logins.reset_link(project, name)))


@user.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token."""
    click.echo(tokens.new_api_token(current_project(), name))


@user.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Revoke a person's API tokens and open links."""
    click.echo(f"Revoked: {tokens.revoke_tokens(current_project(lenient=True), name)}.")


@user.command()
@click.argument("name")
def remove(name: str) -> None:
    """Log a person out for good. Their labels stay, and `bring-back` undoes it."""
    handover = membership.remove(current_project(lenient=True), name)
    click.echo(f"Removed {name}. Unfinished papers that went to others: {handover.moved}.")
    if handover.unassigned:
        click.echo(f"Unfinished papers that nobody has now: {handover.unassigned}.")


@user.command()
@click.argument("name")
def bring_back(name: str) -> None:
    """Undo a person's removal."""
    membership.bring_back(current_project(lenient=True), name)
    click.echo(f"{name} is back.")


@user.command()
@click.argument("name")
@click.argument("pseudonym")
def rename(name: str, pseudonym: str) -> None:
    """Replace a person's name everywhere, and list what still holds the old one."""
    traces = replace_name(current_project(), name, pseudonym)
    click.echo(f"{name} is now {pseudonym}, and logs in with that name.")
    if traces.by_place():
        click.echo("The old name still stands in these places.")
    for place, found in traces.by_place().items():
        click.echo("\n  ".join([f"{place}:", *found]))


@click.command()
@click.argument("papers", metavar="PAPER...", nargs=-1, required=True)
@click.option("--to", "name", required=True, metavar="NAME", help="Who labels them.")
@scheme_option
@click.option("--blind/--assisted", default=None, help="Override the study plan.")
def assign(papers: tuple[str, ...], name: str, scheme: str, blind: bool | None) -> None:
    """Give papers, named by their ids, to a person."""
    done = assignments.assign(current_project(), papers, name, scheme, blind)
    for warning in done.warnings:
        warn(warning)
    click.echo(f"Assigned to {name}: {done.blind} blind, {done.assisted} with suggestions.")


def _read_password() -> str:
    """As bytes, so that the password does not depend on the terminal's locale."""
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise UserError(
            "The password is not UTF-8. Leave out --password-stdin to get a link."
        ) from None


def _link(project: Project, secret: str) -> str:
    settings = expected_settings(project)
    return link_to(next(iter(shared_addresses(settings)), server_address(settings)), secret)
