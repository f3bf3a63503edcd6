"""The optional libraries, which are installed by the name of an extra."""

from importlib.util import find_spec

from annotator.domain.errors import UserError

_MODULES = {"parquet": ("pyarrow",), "cluster": ("pyarrow", "distributed")}


def has_extra(extra: str) -> bool:
    """It loads none of the libraries."""
    return all(map(find_spec, _MODULES[extra]))


def require_extra(extra: str, purpose: str) -> None:
    if not has_extra(extra):
        raise UserError(
            f"{purpose} needs an extra that is not installed. In the folder that Annotator was "
            f'installed from, run: pip install ".[{extra}]"'
        )
