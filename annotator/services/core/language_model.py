"""Where a language model is reached, and how it is asked. No key is ever part of this."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from annotator.domain.toml_file import Table

ENDPOINT = "/chat/completions"
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w.~%/@:-]*)?", re.A | re.I)


class LanguageModel(Table):
    """No error repeats a value, since people paste keys into the wrong place."""

    address: str
    model: str = Field(max_length=200)  # the service's own name for it
    key_variable: str = ""
    requests_per_minute: float = Field(default=0, ge=0)  # 0 for no limit of ours
    parallel: int = Field(default=1, ge=1, le=16)
    timeout_seconds: float = Field(default=600, gt=0, le=86400)
    options: dict[str, JsonValue] = Field(default_factory=dict)  # further fields of each request

    @property
    def destination(self) -> tuple[str, str, str]:
        """What a lead's confirmation is given for."""
        return self.address, self.model, self.key_variable

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.address).hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @field_validator("address")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        if not _ADDRESS.fullmatch(address.strip()):
            raise ValueError(
                "it must begin with http:// or https://, as in http://localhost:11434/v1, and "
                "hold no name, password or question mark"
            )
        return address.strip().rstrip("/").removesuffix(ENDPOINT)

    @field_validator("model")
    @classmethod
    def _is_a_name(cls, model: str) -> str:
        if not (model.strip() and model.strip().isprintable()):
            raise ValueError("it must be the name by which the service knows the model")
        return model.strip()

    @field_validator("key_variable")
    @classmethod
    def _is_no_key(cls, name: str) -> str:
        if name and not re.fullmatch("[A-Z_][A-Z0-9_]*", name):
            raise ValueError(
                "it must be the name of an environment variable, in capitals, and never the key"
            )
        return name

    @field_validator("options")
    @classmethod
    def _leave_the_request_alone(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if own := sorted(options.keys() & {"model", "messages", "stream"}):
            raise ValueError(f"Annotator sets “{own[0]}” itself")
        return options
