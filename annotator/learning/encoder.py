"""A pretrained encoder's vectors for a paper's units, and the files that keep them.

A file is named by a hash of the text, in a folder named by a hash of the encoder's weights. So a
changed paper or encoder never finds old vectors. PyTorch is loaded only when a paper is encoded.
"""

import hashlib
import json
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from annotator.domain.errors import UserError
from annotator.domain.extras import require_extra
from annotator.domain.paper import Paper, UnitKind

if TYPE_CHECKING:
    from annotator.learning.network import Network

_LEVELS = 127  # on either side of zero: a number is stored in one byte
_FORMAT = 1  # part of every file's name

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Encoder:
    """Small and picklable: it only says which encoder, and where vectors are kept."""

    name: str
    version: str  # a hash of its weights
    folder: Path | None = None  # None keeps nothing
    ready: frozenset[str] | None = None  # if given, only these files are read, and none is made

    def vectors(self, paper: Paper, kind: UnitKind) -> NDArray[np.float32] | None:
        """A row for each unit. A citation's begins with its sentence's mean."""
        if not paper.units(kind) or (packed := self._packed(paper)) is None:
            return None
        rows, count = _unpack(packed), len(paper.sentences)
        if kind == "sentence":
            return rows[: 2 * count].reshape(count, -1)
        return np.hstack([rows[[2 * each.position for each in paper.citations]], rows[2 * count :]])

    def has(self, paper: Paper) -> bool:
        return self.ready is None or file_name(paper) in self.ready

    def network(self) -> "Network":
        network = load_network(self.name)
        if network.version != self.version:
            raise UserError(
                f"The encoder “{self.name}” is not the one that the model learnt with. "
                "Run `annotator train`."
            )
        return network

    def _packed(self, paper: Paper) -> NDArray[np.int8] | None:
        if not self.has(paper):
            return None
        file = self.folder and self.folder / file_name(paper)
        if file:
            try:
                return np.asarray(np.load(file))
            except (ValueError, EOFError):  # cut short. Once it is gone, it is made again
                file.unlink(missing_ok=True)
            except FileNotFoundError:
                pass
        if self.ready is not None:
            return None
        network = self.network()
        try:
            sentences, citations = network.encode(paper)
            packed = _pack(np.vstack([sentences.reshape(2 * len(sentences), -1), citations]))
        except Exception as fault:  # such as a full GPU, or a model that does not read text
            raise _failure(f"The encoder could not read “{paper.id}”", fault) from None
        if file:
            with NamedTemporaryFile(dir=file.parent, suffix=".part", delete=False) as new:
                np.save(new, packed)
            Path(new.name).replace(file)
        return packed


def open_encoder(name: str, folder: Path | None = None) -> Encoder:
    """Load it, with a download if need be. Its vectors are kept in a folder inside `folder`."""
    version = load_network(name).version
    if folder:
        (folder / version).mkdir(parents=True, exist_ok=True)
    return Encoder(name, version, folder and folder / version)


@lru_cache(maxsize=1)
def load_network(name: str) -> "Network":
    require_extra("encoder", "The encoder")
    try:
        from annotator.learning.network import Network

        with suppress(Exception):  # once all of it is downloaded, nothing is asked of the hub
            return Network(name, download=False)
        return Network(name, download=True)
    except Exception as fault:  # the libraries raise many kinds, and each is the lead's to know
        raise _failure(f"The encoder “{name}” could not be loaded", fault) from None


def _failure(what: str, fault: Exception) -> UserError:
    log.debug(what, exc_info=True)
    said = str(fault).strip().partition("\n")[0] or type(fault).__name__
    return UserError(f"{what}: {said.rstrip('.')}.")


def file_name(paper: Paper) -> str:
    """From all that the encoder reads of the paper."""
    read = [
        (
            unit.section,
            paper.sections[unit.section].title,
            unit.sentence.text,
            [(each.start, each.end) for each in unit.sentence.citations],
        )
        for unit in paper.sentences
    ]
    return f"{hashlib.sha256(json.dumps([_FORMAT, read]).encode()).hexdigest()[:32]}.npy"


def _pack(rows: NDArray[np.float32]) -> NDArray[np.int8]:
    """Each row's bytes, then four for its scale. Roots, since a few numbers dwarf the others."""
    if not np.isfinite(rows).all():
        raise ValueError("It gave something other than numbers.")
    roots = np.sign(rows) * np.sqrt(np.abs(rows))
    step = (np.abs(roots).max(axis=1, keepdims=True) / _LEVELS + 1e-12).astype("<f4")
    return np.hstack([np.rint(roots / step).astype(np.int8), step.view(np.int8)])


def _unpack(packed: NDArray[np.int8]) -> NDArray[np.float32]:
    roots = packed[:, :-4] * packed[:, -4:].copy().view("<f4")
    return np.asarray(roots * np.abs(roots))
