"""S2ORC's shards: files of any size, often gzipped, with a paper on each line."""

import codecs
import gzip
from collections.abc import Generator
from contextlib import closing
from itertools import islice
from pathlib import Path

from annotator.domain.errors import UserError
from annotator.importers import archives, registry

_TELLING = 3  # first lines, of which one must be a whole record


def shard_format(path: Path, longest: int) -> registry.Format | None:
    """None if it is no shard. Semantic Scholar's have no suffix but .gz."""
    name = path.name.lower()
    is_bare = name.endswith(".gz") and not registry.suffix_of(name := name.removesuffix(".gz"))
    if name.endswith(".tar") or not (is_bare or name.endswith(registry.JSON)) or not path.is_file():
        return None
    try:
        with closing(lines_of(path, longest)) as lines:
            first = list(islice(lines, _TELLING))
        whole = next((x for x in first if x.startswith(b"{") and x.rstrip().endswith(b"}")), b"")
        form = registry.identify("shard.jsonl", whole)
    except (UserError, *archives.DAMAGE):  # reported when it is read as any other file
        return None
    is_lines = not first[0].lstrip().startswith(b"[") and (len(first) > 1 or is_bare)
    return form if form.name == "s2orc" and is_lines else None


def lines_of(path: Path, longest: int) -> Generator[bytes, None, None]:
    """Those that are not blank. One that is too long is cut off just past the limit."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        while line := file.readline(longest + 1):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = file.readline(longest)
            if not line.isspace():
                yield line.removeprefix(codecs.BOM_UTF8)
