"""Keeping a trained model in the database, and trusting only our own.

Unpickling runs code, so a model is signed with the project's secret key. The signature also covers
the versions of the libraries, so a model that they might misread is trained again instead.
"""

import hmac
import logging
import pickle
from dataclasses import replace
from importlib.metadata import version

from annotator import __version__
from annotator.domain.errors import UserError
from annotator.learning.sources import ENCODER
from annotator.learning.training import MODEL_LIBRARIES, Model, train
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, scheme_row
from annotator.services.learner.encoder_state import wanted_encoder
from annotator.services.learner.encoding import working_encoder
from annotator.services.learner.training_runs import (
    learning_options,
    learning_papers,
    learning_stamp,
)
from annotator.storage.tables.learning import StoredModel

_LAYOUT = "2"  # of a pickled model: raise it when its classes or their fields change

log = logging.getLogger(__name__)


def store_model(project: Project, scheme: str, model: Model) -> None:
    data = pickle.dumps(model.portable())
    phrases = [list(each) for each in model.cue_phrases]
    with project.database.write() as session:
        signature = _signature(project, data, scheme_row(session, scheme).version)
        session.merge(
            StoredModel(scheme=scheme, pickle=data, signature=signature, cue_phrases=phrases)
        )


def load_model(project: Project, name: str) -> Model:
    """The stored model if it can be trusted. Else one trained on the labels, and not stored."""
    return load_model_with_version(project, name)[0]


def load_model_with_version(project: Project, name: str) -> tuple[Model, str]:
    """As `load_model`, with a version. Models of one version make the same guesses.

    If its encoder is off or cannot be loaded, it is the plain model.
    """
    model, signature = _stored_or_trained(project, name)
    if not model.options.encoder:
        return model, signature
    if wanted_encoder(project):
        try:
            model.options.encoder.network()
            return model, f"{signature} {model.options.encoder.version}"
        except UserError as error:
            log.warning("%s The model goes on without it.", error)
    return model.without([ENCODER]), signature


def _stored_or_trained(project: Project, name: str) -> tuple[Model, str]:
    with project.database.read() as session:
        stored, scheme_version = session.get(StoredModel, name), scheme_row(session, name).version
        if stored and hmac.compare_digest(
            stored.signature, _signature(project, stored.pickle, scheme_version)
        ):
            return pickle.loads(stored.pickle), stored.signature
        scheme, papers = load_scheme(session, name), learning_papers(session, name)
        options = learning_options(project, session, scheme)
        made_from = f"{name} {learning_stamp(project, session, name)} {options.max_labels}"
    model = train(scheme, papers, replace(options, encoder=working_encoder(project)))
    return model.portable(), _signature(project, made_from.encode(), scheme_version)


def _signature(project: Project, data: bytes, scheme_version: int) -> str:
    libraries = map(version, MODEL_LIBRARIES)
    made_with = " ".join([__version__, _LAYOUT, str(scheme_version), *libraries])
    key = hmac.digest(project.secret_key.encode(), f"model {made_with}".encode(), "sha256")
    return hmac.digest(key, data, "sha256").hex()
