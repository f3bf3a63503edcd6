"""What a lead asks of a release."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from annotator.exporters.release.hugging_face import language_codes
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.releases import LAST_REQUEST, check_new_name
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class ReleaseRequest:
    name: str
    schemes: tuple[str, ...] = ()  # when empty, all that have labels
    gold: ExportRequest = field(default_factory=lambda: ExportRequest(""))  # for every scheme
    description: str = ""
    licence: str = ""  # of the labels
    language: str = ""  # of the papers, as codes such as "en, de"


def request_release(project: Project, lead: User, request: ReleaseRequest) -> Job:
    with project.database.read() as session:
        check_new_name(session, request.name)
    language_codes(request.language)
    return jobs.submit(project, lead, "release", asdict(request))


def remember_request(project: Project, request: ReleaseRequest) -> None:
    """Keep it for the next release's form, but not its filters: a later corpus is seldom a part."""
    whole = replace(request.gold, papers=(), metadata={}, without_annotators=())
    with project.database.write() as session:
        put_setting(session, LAST_REQUEST, asdict(replace(request, schemes=(), gold=whole)))


def last_request(project: Project) -> dict[str, Any]:
    """As a job's arguments. Empty before the first release, and once the last is withdrawn."""
    with project.database.read() as session:
        return get_setting(session, LAST_REQUEST)
