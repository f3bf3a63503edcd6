"""What the lead is told about the encoder."""

from dataclasses import dataclass

from annotator.domain.extras import has_extra, missing_extra
from annotator.learning.options import DEFAULT_ENCODER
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
        "" if has_extra("encoder") else missing_extra("encoder", "The encoder"),
    )
