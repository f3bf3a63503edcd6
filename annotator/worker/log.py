"""The log that a server and its children write to standard error."""

import logging
import re

_LINK = re.compile(r"(?<=/join/)\w+")


class _WithoutSecrets(logging.Formatter):
    """A failed request is logged with its path, and an invitation's path is a secret."""

    def format(self, record: logging.LogRecord) -> str:
        return _LINK.sub("...", super().format(record))


def start_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutSecrets("%(asctime)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
