"""Work that runs outside the web process, its files, and small shared values."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base, Words, now

JobState = Literal["uploading", "waiting", "running", "done", "failed"]


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    state: Mapped[JobState] = mapped_column(Words, default="waiting", index=True)
    attempts: Mapped[int] = mapped_column(default=0)
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int | None]
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    alive_at: Mapped[datetime | None]
    result: Mapped[dict[str, Any] | None]

    @property
    def finished(self) -> bool:
        return self.state in ("done", "failed")

    @property
    def failure(self) -> str | None:
        """Why there is no result to wait for. An upload that is not finished may never be."""
        if self.state == "uploading":
            return "The upload did not finish. Nothing was changed."
        return self.error if self.state == "failed" else None


class JobFilePart(Base):
    """An upload or a download, in parts, so that neither is ever whole in memory."""

    __tablename__ = "job_file_parts"

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    data: Mapped[bytes]


class Setting(Base):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[dict[str, Any]]
