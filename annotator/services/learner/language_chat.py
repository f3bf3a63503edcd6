"""One request to an OpenAI-compatible service. This module alone holds a key, and says none."""

import json
import logging
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from urllib3 import BaseHTTPResponse, PoolManager, Retry, Timeout, exceptions

from annotator.domain.errors import UserError
from annotator.services.core.language_model import ENDPOINT, LanguageModel

BACKOFF_SECONDS = 2.0  # the waits between tries are half of this, then 2, 4, 8 and 16 times it
_LONGEST_WAIT = 900.0
_CONNECT_SECONDS = 10.0
_LARGEST_REPLY = 2_000_000
_BUSY = (408, 429, 502, 503, 504, 529)
_ABOUT_THE_REQUEST = (200, 400, 413, 422, 500)
# Fields that some services refuse, each with the words by which they then name it.
_DISPENSABLE = {
    "temperature": "temperature",
    "max_tokens": "max_tokens",
    "response_format": "response.format|json.schema|structured output",
}
_KEY_PIECE = 8

# Its warning about malformed headers quotes them, and a service may have echoed the key there.
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)


class NotAnsweredError(UserError):
    """The service did no work, so asking again is not paying twice. No request would get on."""


class RefusedError(NotAnsweredError):
    """The same, but another request may fare better."""


class LostError(UserError):
    """The request arrived and no answer came back. It may have been paid for."""


def read_key(settings: LanguageModel) -> str:
    if not (name := settings.key_variable):
        return ""
    key = os.environ.get(name, "").strip()
    if not key:
        raise UserError(
            f"The environment variable {name} is not set. Put the service's key in it, and start "
            "Annotator again."
        )
    if not re.fullmatch("[!-~]+", key):
        raise UserError(f"The key in {name} has a space or another sign that no key has.")
    return key


class Chat:
    """`wait` is called with the seconds before another try. It may raise `NotAnsweredError`."""

    def __init__(self, settings: LanguageModel, wait: Callable[[float], None]) -> None:
        self._settings, self._key, self._wait = settings, read_key(settings), wait
        self._retries = _retries(wait)
        self._refused: set[str] = set()

    def ask(self, instructions: str, message: str, shape: dict[str, Any]) -> str:
        """What the model said."""
        schema = {"name": "labels", "strict": True, "schema": shape}
        wishes = {
            "temperature": 0,
            "max_tokens": 4096,  # a small model can repeat itself without end
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        wishes = {name: value for name, value in wishes.items() if name not in self._refused}
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": message},
        ]
        status, reply = self._post(
            wishes | self._settings.options | {"model": self._settings.model, "messages": messages}
        )
        said = _error_in(reply)
        if status == 200 and not said:
            return self._content(reply)
        ours = wishes.keys() - self._settings.options.keys()
        named = {name for name in ours if re.search(_DISPENSABLE[name], said, re.IGNORECASE)}
        if status in (400, 422) and named:
            self._refused |= named
            self._wait(0)
            return self.ask(instructions, message, shape)
        raise self._refusal(status, said)

    def _post(self, body: dict[str, Any]) -> tuple[int, Any]:
        """Each has a new connection: a kept one that breaks leaves unclear what arrived.

        The library's errors are never chained or quoted, since they can quote the reply.
        """
        address, seconds = self._settings.address, self._settings.timeout_seconds
        try:
            with PoolManager() as pool:
                response = pool.request(
                    "POST",
                    address + ENDPOINT,
                    json=body,
                    headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                    timeout=Timeout(connect=_CONNECT_SECONDS, read=seconds),
                    retries=self._retries,
                    redirect=False,
                    preload_content=False,
                )
                with response:
                    return response.status, _read_json(response, time.monotonic() + seconds)
        except exceptions.HTTPError as error:
            cause = error.reason if isinstance(error, exceptions.MaxRetryError) else error
            in_reply = cause is error  # what went wrong before it began comes wrapped
        if isinstance(cause, exceptions.ConnectTimeoutError | exceptions.LocationValueError):
            raise NotAnsweredError(
                f"Nothing answers at {address}. Check the address, and that the service is running."
            )
        if isinstance(cause, exceptions.SSLError) and not in_reply:
            raise NotAnsweredError(
                f"There is no secure connection to {address}. Check its certificate, and whether "
                "the address should begin with http://."
            )
        if isinstance(cause, exceptions.ReadTimeoutError):
            raise LostError(
                f"{address} gave no answer within {seconds:g} seconds. A slow model needs a higher "
                "timeout_seconds."
            )
        raise LostError(f"The connection to {address} broke before the answer came.")

    def _content(self, reply: Any) -> str:
        match reply:
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content
            case {"choices": [{"message": dict()}, *_]}:  # it declined, or only thought
                return ""
        raise LostError(
            f"What {self._settings.address} sent back is no language model's reply. Check the "
            "address, which usually ends in /v1."
        )

    def _refusal(self, status: int, said: str) -> NotAnsweredError:
        address, variable = self._settings.address, self._settings.key_variable
        if status in (401, 403):  # these replies quote the key, or parts of it
            return NotAnsweredError(
                f"{address} does not accept the key in {variable}. Check the key and its rights."
                if variable
                else f"{address} wants a key. “Add a language model” says where that goes."
            )
        if 300 <= status < 400:
            return NotAnsweredError(
                f"{address} points to another address, and nothing was sent on. Give the model "
                "the address at which it really is."
            )
        advice = {
            404: " Check the model's name, and the address, which usually ends in /v1.",
            429: " Go on later, or lower requests_per_minute.",
        }.get(status, "")
        words = f": “{self._without_key(said)}”" if said else "."
        kind = RefusedError if status in _ABOUT_THE_REQUEST else NotAnsweredError
        return kind(f"{address} answered with an error (status {status}){words}{advice}")

    def _without_key(self, said: str) -> str:
        """Short and printable, and without any word that holds a piece of the key."""
        size = min(len(self._key), _KEY_PIECE)
        pieces = [self._key[at : at + size] for at in range(len(self._key) - size + 1) if size]
        words = ("".join(filter(str.isprintable, each)) for each in said.split()[:60])
        return " ".join("…" if any(x in each for x in pieces) else each for each in words)[:400]


def _retries(wait: Callable[[float], None]) -> Retry:
    """Only what the service did no work on is tried again, so never a request that timed out."""

    class Retries(Retry):
        def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
            # A 500 is as often about this one request as about the service.
            return status_code in _BUSY or (status_code == 500 and len(self.history) < 2)

        def sleep(self, response: BaseHTTPResponse | None = None) -> None:
            asked = None
            with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
                asked = self.get_retry_after(response) if response else None
            if asked and asked > _LONGEST_WAIT:
                raise NotAnsweredError(
                    f"The service asks for a pause of over {_LONGEST_WAIT / 60:g} minutes. Its "
                    "quota may be used up. Go on later."
                )
            wait(asked or self.get_backoff_time() or self.backoff_factor / 2)

    return Retries(
        total=None,
        connect=2,
        status=5,
        read=False,
        other=0,
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )


def _read_json(response: BaseHTTPResponse, deadline: float) -> Any:
    """None if it is no JSON, or too large, or trickles in for too long."""
    data = bytearray()
    while part := response.read1(65536, decode_content=False):
        data += part
        if len(data) > _LARGEST_REPLY or time.monotonic() > deadline:
            return None
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _error_in(reply: Any) -> str:
    """Nothing else of a reply is shown, so that a form cannot be used to read other servers."""
    match reply:
        case {"error": {"message": str(said)}} | {"error": str(said)}:
            return said
        case {"object": "error", "message": str(said)}:
            return said
    return ""
