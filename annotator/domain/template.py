"""A project's own files, and the shipped schemes and guidelines from which it starts."""

from pathlib import Path

from annotator.domain.scheme import Scheme, parse_scheme

OWN_FOLDER = "annotator-project"  # a project's folder, where it is made among other files
SHIPPED_SCHEMES = ("zones", "citations")

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the template inside the package; in a checkout it is the repository's root.
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent


def shipped_scheme(name: str) -> Scheme:
    return parse_scheme(name, (TEMPLATE / "schemes" / f"{name}.toml").read_text("utf-8"))


def is_own_file(folder: Path, path: Path) -> bool:
    """Whether the project in `folder` would lose something if `path` were written over."""
    patterns = ["config.toml", "data/annotator.db*", "data/secret-key"]
    patterns += ["schemes/*.toml", "guidelines/*.md", "lexicons/*.toml"]
    return path.resolve() in (file.resolve() for each in patterns for file in folder.glob(each))
