"""The optional libraries, which are installed by the name of an extra."""

import sys
from importlib.util import find_spec
from pathlib import Path

from annotator.domain.errors import UserError

_MODULES = {
    "cluster": ("pyarrow", "distributed"),
    "encoder": ("torch", "transformers"),
    "parquet": ("pyarrow",),
    "postgresql": ("psycopg",),
}


def has_extra(extra: str) -> bool:
    """It loads none of the libraries."""
    return all(map(find_spec, _MODULES[extra]))


def require_extra(extra: str, purpose: str) -> None:
    if not has_extra(extra):
        raise UserError(missing_extra(extra, purpose))


def missing_extra(extra: str, purpose: str) -> str:
    """Says how to install it, in the way that Annotator was installed."""
    command = f'pip install ".[{extra}]"'
    if Path(sys.prefix, "uv-receipt.toml").exists():  # uv removes the extras that are not named
        wanted = [each for each in _MODULES if each == extra or has_extra(each)]
        command = f'uv tool install ".[{",".join(wanted)}]"'
    return (
        f"{purpose} needs an extra that is not installed. Stop Annotator, and in the folder that "
        f"it was installed from, run: {command}"
    )
