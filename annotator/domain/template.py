"""The shipped schemes and guidelines, from which a new project starts."""

from pathlib import Path

from annotator.domain.scheme import Scheme, parse_scheme

OWN_FOLDER = "annotator-project"  # a project's folder, where it is made among other files

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the template inside the package; in a checkout it is the repository's root.
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent


def shipped_scheme(name: str) -> Scheme:
    """`zones` or `citations`."""
    return parse_scheme(name, (TEMPLATE / "schemes" / f"{name}.toml").read_text("utf-8"))
