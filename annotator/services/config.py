"""The settings in a project's `config.toml`."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from annotator.domain.errors import UserError
from annotator.domain.text import decode
from annotator.domain.toml_file import Table, parse_toml


class ProjectSettings(Table):
    name: str = "Annotator"


class ServerSettings(Table):
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    public_url: str = Field("", pattern=r"^(https?://[^\s/]+(/\S*)?)?$")
    trusted_hosts: tuple[str, ...] = ()
    behind_proxy: bool = False
    upload_megabytes: int = Field(500, gt=0)


class DatabaseSettings(Table):
    url: str = Field("", repr=False)


class LearnerSettings(Table):
    enabled: bool = True
    pause_seconds: float = Field(3, ge=0)
    patience_seconds: float = Field(120, ge=0)
    strategy: Literal["balanced", "margin", "random"] = "balanced"
    max_labels: int = Field(20000, ge=100)
    lease_minutes: float = Field(30, gt=0)


class BackupSettings(Table):
    folder: str = "data/backups"
    every_hours: float = Field(6, ge=0)
    keep: int = Field(12, ge=1)


class Config(Table):
    project: ProjectSettings = ProjectSettings()
    server: ServerSettings = ServerSettings()
    database: DatabaseSettings = DatabaseSettings()
    learner: LearnerSettings = LearnerSettings()
    backups: BackupSettings = BackupSettings()


def read_config(folder: Path) -> Config:
    file = folder / "config.toml"
    if not file.is_file():
        raise UserError(
            f"{folder} is not a project: it has no config.toml. Make one with "
            "`annotator init DIR`, or name a project with `annotator -C DIR`."
        )
    return parse_toml(read_text(file), Config, str(file))


def read_text(file: Path) -> str:
    """A file that people edit, with Unix line ends."""
    try:
        return decode(file.read_bytes()).replace("\r\n", "\n")
    except UserError as error:
        raise UserError(f"{file}: {error}") from None
