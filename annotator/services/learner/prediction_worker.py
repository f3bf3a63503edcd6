"""What a Dask worker runs for `predict --cluster`. It is sent the models and the papers."""

import zlib
from importlib.metadata import version

from distributed import Worker, WorkerPlugin, get_worker

from annotator import __version__
from annotator.domain.document import Reading
from annotator.domain.errors import UserError
from annotator.exporters.predicted_parts import PaperRows, pack_rows
from annotator.importers.streaming import Loaded
from annotator.learning.training import MODEL_LIBRARIES
from annotator.services.learner.prediction_processes import Labellers


class ModelsPlugin(WorkerPlugin):
    """The scheduler gives it to every worker, also to those that come later."""

    def __init__(self, name: str, pickled_models: bytes) -> None:
        self.name, self._versions = name, _versions()
        self._packed = zlib.compress(pickled_models, 1)

    def setup(self, worker: Worker) -> None:
        # A fault is not raised here, where it would keep the worker from starting at all.
        self._own_versions = _versions()
        self._labellers = Labellers(zlib.decompress(self._packed))

    def teardown(self, worker: Worker) -> None:
        self._labellers.close()

    def label(self, loaded: Loaded) -> list[PaperRows] | Reading:
        for library, wanted in self._versions.items():
            if (own := self._own_versions[library]) != wanted:
                raise UserError(f"It has {library} {own}, and needs {wanted} as here.")
        return self._labellers.label(pack_rows, loaded)


def label_paper(plugin: str, loaded: Loaded) -> list[PaperRows] | Reading:
    worker = get_worker()
    models = worker.plugins[plugin]
    assert isinstance(models, ModelsPlugin)
    try:
        return models.label(loaded)
    except UserError as error:
        raise UserError(f"The worker {worker.address} cannot label. {error}") from None


def _versions() -> dict[str, str]:
    return {"Annotator": __version__} | {name: version(name) for name in MODEL_LIBRARIES}
