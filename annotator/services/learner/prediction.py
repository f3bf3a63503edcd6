"""Labelling papers from outside the project with its models. Nothing is stored."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import select

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.domain.template import SHIPPED_SCHEMES
from annotator.domain.wording import listed
from annotator.learning.training import Model
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, load_schemes, schemes_aside
from annotator.services.core.snapshot import WITH_LABELS
from annotator.services.learner.stored_models import load_model, load_model_with_version


def chosen_schemes(project: Project, names: Sequence[str] = ()) -> list[Scheme]:
    """At most one for sentences and one for citations.

    Unless they are named, those that are put aside come last. Of the others, a scheme with labels
    comes before one without, and then a shipped one.
    """
    with project.database.read() as session:
        named = [load_scheme(session, name) for name in dict.fromkeys(names)]
        schemes = named or load_schemes(session)
        in_use = set(session.scalars(select(WITH_LABELS.c.scheme)))
        at_hand = {each.name for each in schemes} - schemes_aside(session)
    chosen = []
    for kind in ("sentence", "citation"):
        fitting = [each for each in schemes if each.unit == kind]
        for preferred in () if named else (at_hand, in_use, SHIPPED_SCHEMES):
            fitting = [each for each in fitting if each.name in preferred] or fitting
        if len(fitting) > 1:
            rivals = listed([f"“{each.name}”" for each in fitting])
            raise UserError(f"{rivals} label the same {kind}s. Name one of them with --scheme.")
        chosen += fitting
    if not chosen:
        raise UserError("This project has no scheme. Make one with `annotator scheme new`.")
    return chosen


def chosen_models(project: Project, names: Sequence[str] = ()) -> list[Model]:
    return [load_model(project, scheme.name) for scheme in chosen_schemes(project, names)]


def models_with_version(project: Project, names: Sequence[str]) -> tuple[list[Model], str]:
    """Models of one version make the same guesses."""
    chosen = chosen_schemes(project, names)
    models, versions = zip(*(load_model_with_version(project, e.name) for e in chosen), strict=True)
    return list(models), hashlib.sha256(repr(versions).encode()).hexdigest()
