"""What the lead is told about the encoder."""

from dataclasses import dataclass

from annotator.learning.options import DEFAULT_ENCODER, NO_EXTRA, has_encoder_extra
from annotator.services.core.project import Project
from annotator.services.learner.encoder_state import EncoderState, encoder_state, wanted_encoder


@dataclass(frozen=True)
class EncoderReport:
    state: EncoderState  # its name is empty while the encoder is off
    missing: str  # how to install the extra, if that is needed
    default: str = DEFAULT_ENCODER


def encoder_report(project: Project) -> EncoderReport:
    name = wanted_encoder(project)
    with project.database.read() as session:
        state = encoder_state(session)
    return EncoderReport(
        state if state.name == name else EncoderState(name),
        "" if has_encoder_extra() else NO_EXTRA,
    )
