"""The settings in a project's `config.toml`."""

import re
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import tomlkit
from pydantic import Field, field_validator

from annotator.domain.errors import UserError
from annotator.domain.text import decode
from annotator.domain.toml_file import Table, parse_toml
from annotator.services.core.language_model import LanguageModel


class ProjectSettings(Table):
    name: str = "Annotator"


class ServerSettings(Table):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    public_url: str = ""
    trusted_hosts: tuple[str, ...] = ()
    behind_proxy: bool = False
    upload_megabytes: int = Field(default=500, gt=0)

    @field_validator("public_url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if url and not re.fullmatch(r"https?://[^\s/]+(/\S*)?", url):
            raise ValueError("it must be a whole address that begins with http:// or https://")
        return url.rstrip("/")

    @field_validator("trusted_hosts")
    @classmethod
    def _names_alone(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        """Reduce each entry to its host name, since people paste whole addresses."""
        return tuple(urlsplit(f"//{each.rpartition('//')[2]}").hostname or "" for each in hosts)


class DatabaseSettings(Table):
    url: str = Field(default="", repr=False)


class LearnerSettings(Table):
    enabled: bool = True
    pause_seconds: float = Field(default=3, ge=0)
    patience_seconds: float = Field(default=120, ge=0)
    strategy: Literal["balanced", "margin", "random"] = "balanced"
    max_labels: int = Field(default=20000, ge=100)
    encoder: str = ""
    lease_minutes: float = Field(default=30, gt=0)


class BackupSettings(Table):
    folder: str = "data/backups"
    every_hours: float = Field(default=6, ge=0)
    keep: int = Field(default=12, ge=1)

    @field_validator("folder")
    @classmethod
    def _has_no_escapes(cls, folder: str) -> str:
        if re.search(r"[\x00-\x1f]", folder):
            raise ValueError('TOML reads a backslash as an escape, so write "D:/backups"')
        return folder


class Config(Table):
    project: ProjectSettings = ProjectSettings()
    server: ServerSettings = ServerSettings()
    database: DatabaseSettings = DatabaseSettings()
    learner: LearnerSettings = LearnerSettings()
    backups: BackupSettings = BackupSettings()
    language_models: dict[str, LanguageModel] = Field(default_factory=dict)

    def __hash__(self) -> int:
        """Caches are keyed by the project, and a dict has no hash."""
        return hash((self.project, self.server, self.database, self.learner, self.backups))


def read_config(folder: Path) -> Config:
    file = folder / "config.toml"
    if not file.is_file():
        raise UserError(
            f"{folder} is not a project: it has no config.toml. Make one with "
            "`annotator init DIR`, or name a project with `annotator -C DIR`."
        )
    return parse_toml(read_text(file), Config, str(file))


def write_setting(folder: Path, table: str, key: str, value: str) -> None:
    """Change one setting, and keep the file's comments."""
    read_config(folder)  # says what is wrong with it, before it is changed
    file = folder / "config.toml"
    document = tomlkit.parse(read_text(file))
    document.setdefault(table, {})[key] = value
    try:
        # In place, so that the file keeps its owner and permissions: it may hold a password.
        file.write_text(tomlkit.dumps(document), "utf-8")
    except OSError as error:
        raise UserError(f"{file} cannot be written: {error.strerror}.") from None


def read_text(file: Path) -> str:
    """A file that people edit, with Unix line ends."""
    try:
        return decode(file.read_bytes()).replace("\r\n", "\n")
    except UserError as error:
        raise UserError(f"{file}: {error}") from None
