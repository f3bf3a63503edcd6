"""The files in a project's folder that open it with a double click.

Each opens the folder in which it lies, so the folder can move. It tries the Python that wrote it,
and then the `annotator` command, so the folder can also move to another computer.
"""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path, PureWindowsPath

WINDOWS = "Annotator for Windows.cmd"
MACOS = "Annotator for macOS.command"
LINUX = "Annotator for Linux.sh"
LAUNCHER = {"win32": WINDOWS, "darwin": MACOS}.get(sys.platform, LINUX)

_NOTE = "Opens the project in this folder. Annotator writes this file again, so do not edit it."
_ASTRAY = "This file works only in the folder of a project. Put it back there."
_MISSING = "Annotator is not installed on this computer. Its README says how to install it."


def write_launchers(folder: Path) -> None:
    on_windows = sys.platform == "win32"
    shell = shell_script("" if on_windows else sys.executable)
    batch = batch_file(sys.executable if on_windows else "")
    for name, text in {WINDOWS: batch, MACOS: shell, LINUX: shell}.items():
        file, content = folder / name, text.encode(errors="surrogateescape")
        with suppress(OSError):  # an administrator may have left only `data` writable
            if not file.exists() or file.read_bytes() != content:
                file.write_bytes(content)
            file.chmod(0o755)


def shell_script(python: str) -> str:
    return f"""\
#!/bin/sh
# {_NOTE}
cd -- "$(dirname -- "$0")" || exit
[ -f config.toml ] || {{ echo "{_ASTRAY}"; exit 1; }}
python={shlex.quote(python)}
[ -x "$python" ] && exec "$python" -P -m annotator open .
PATH=$PATH:$HOME/.local/bin
command -v annotator >/dev/null && exec annotator open .
echo "{_MISSING}"
exit 1
"""


def batch_file(python: str) -> str:
    lines = ["@echo off", f"rem {_NOTE}", "setlocal DisableDelayedExpansion"]
    # As an argument the path could have its percent signs expanded, and name a new project.
    lines += ['pushd "%~dp0" 2>nul']
    lines += _last_if("not exist config.toml", f"echo {_ASTRAY}", wait="pause")
    if python:
        path = _batch_path(PureWindowsPath(python))
        lines += [] if path.isascii() else ["chcp 65001 >nul"]
        lines += _last_if(f'exist "{path}"', f'"{path}" -P -m annotator open .')
    lines += [r'set "PATH=%PATH%;%USERPROFILE%\.local\bin"', "where /q annotator.exe"]
    lines += _last_if("not errorlevel 1", "annotator.exe open .")
    return "\r\n".join([*lines, f"echo {_MISSING}", "pause", ""])


def _last_if(condition: str, command: str, *, wait: str = "if errorlevel 1 pause") -> list[str]:
    """One block that also exits, since cmd would read on in a file that was rewritten meanwhile."""
    return [f"if {condition} (", f"  {command}", f"  {wait}", "  exit /b", ")"]


def _batch_path(path: PureWindowsPath) -> str:
    """The user's name, which may be in any script, is left for Windows to fill in."""
    home = os.environ.get("USERPROFILE")
    if home and path.is_relative_to(home):
        return "%USERPROFILE%\\" + str(path.relative_to(home)).replace("%", "%%")
    return str(path).replace("%", "%%")
