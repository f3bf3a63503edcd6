"""What the project's last release recorded, for the next one's data card."""

import json
import tempfile
from typing import Any
from zipfile import ZipFile

from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.exporters.release.facts import Earlier
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.exports.releases import list_releases, write_checked
from annotator.services.schemes.past_merges import merges_of


def last_manifest(project: Project) -> dict[str, Any]:
    """That of the newest release that is neither withdrawn nor damaged. Empty if there is none."""
    for release in (each for each in list_releases(project) if not each.withdrawn_at):
        with tempfile.TemporaryFile() as file:
            try:
                write_checked(project, release, file)
            except UserError:
                continue
            with ZipFile(file) as archive:
                return dict(json.loads(archive.read("manifest.json")))
    return {}


def earlier_share(session: Session, manifest: dict[str, Any], scheme: Scheme) -> Earlier | None:
    """None unless the manifest's release has this scheme."""
    if not (share := manifest.get("schemes", {}).get(scheme.name)):
        return None
    since = [each for each in merges_of(session, scheme) if each.version >= share["version"]]
    return Earlier(
        name=manifest["name"],
        day=manifest["date"],
        scheme=load_scheme(session, scheme.name, share["version"]),
        version=share["version"],
        guideline_version=share["guideline_version"],
        units=share["gold"]["units"],
        papers=share["gold"]["papers"],
        merged_since={each.label.id: each.into for each in since if each.into},
    )
