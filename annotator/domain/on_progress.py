"""How long work tells its caller how far it has come."""

from collections.abc import Callable

OnProgress = Callable[[int, int | None], None]  # how much is done, and of how much if that is known


def no_progress(done: int, total: int | None) -> None:
    """For callers that show none."""
