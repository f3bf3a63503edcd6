"""Recognising places in which a SQLite database is not safe."""

from pathlib import Path

import psutil

from annotator.services.core.project import Project

_NETWORK = ("nfs", "cifs", "smb", "afp", "afs", "webdav", "9p", "vboxsf", "ceph", "lustre", "gpfs")
_NETWORK_FUSE = ("sshfs", "glusterfs", "rclone", "vmhgfs")
_SYNCED = {
    "Dropbox": "Dropbox",
    "OneDrive": "OneDrive",
    "Google Drive": "Google Drive",
    "GoogleDrive": "Google Drive",
    "Nextcloud": "Nextcloud",
    "Mobile Documents": "iCloud",
}


def unsafe_place(project: Project) -> str | None:
    remedy = "Move the project to a local folder, and keep only its backups there."
    if project.database.is_sqlite and is_on_network(project.data):
        return f"The database is on a network disk, where SQLite's log does not work. {remedy}"
    if project.database.is_sqlite and (service := synced_by(project.data)):
        return f"{service} seems to copy this folder, which can damage a database in use. {remedy}"
    return None


def is_on_network(folder: Path) -> bool:
    folder = folder.resolve()
    if folder.drive.startswith("\\\\"):  # Windows resolves a mapped drive to its share
        return True
    mounts = [m for m in psutil.disk_partitions(all=True) if folder.is_relative_to(m.mountpoint)]
    # Of two on one point, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint), default=None)
    return bool(mount and mount.fstype.removeprefix("fuse.").startswith(_NETWORK + _NETWORK_FUSE))


def synced_by(folder: Path) -> str | None:
    """The service that synchronises this folder, such as Dropbox, judged by the folder's path."""
    for start, service in _SYNCED.items():
        if any(part.startswith(start) for part in folder.parts):
            return service
    return None
