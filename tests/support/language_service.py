"""A stand-in for an OpenAI-compatible service, on loopback, and the ways in which it goes wrong."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import tomlkit

from annotator.services.core.named_models import read_predictions
from annotator.services.core.papers import paper_named
from annotator.services.core.schemes import load_scheme


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def message(self):
        return self.body["messages"][1]["content"]

    @property
    def units(self):
        """The numbered lines, by number."""
        return dict(re.findall(r"^(\d+)\. (.*)", self.message, re.MULTILINE))


def saying(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}, {}


def sensible(request, label=None):
    """That label, or the scheme's first, for every unit, with its first two words as evidence."""
    label = label or re.search(r'"label" is one of: ([^,]+)', request.instructions)[1]
    return saying(
        {
            number: {"label": label, "evidence": " ".join(text.split()[:2])}
            for number, text in request.units.items()
        }
    )


def failing(status, message="It went wrong.", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda _: (status, {"error": {"message": message}}, named)


def hanging_up(_request):
    return b""


class StandIn:
    """It answers with each function of `script` in turn, and then with `otherwise`.

    Such a function gives a status, a body and headers; or bytes, which are written as they are.
    """

    def __init__(self):
        self.requests, self.script, self.otherwise = [], [], sensible
        self.freed = threading.Event()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                request = Request(self.path, dict(self.headers), body, time.monotonic())
                answer = stand_in.script.pop(0) if stand_in.script else stand_in.otherwise
                stand_in.requests.append(request)
                with suppress(OSError):  # the client has given up
                    self.reply(answer(request))

            def reply(self, given):
                if isinstance(given, bytes):
                    self.wfile.write(given)
                    return
                status, body, headers = given
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(data)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.freed.set()
        self._server.shutdown()
        self._server.server_close()

    def hanging(self, request):
        """Answers once `freed` is set."""
        self.freed.wait()
        return sensible(request)

    @property
    def asked(self):
        """Each unit of each request, with its paper."""
        return [
            (x.message.split("\n")[0], unit) for x in self.requests for unit in x.units.values()
        ]


def configure(project, address, name="llm", **more):
    file = project.folder / "config.toml"
    settings = tomlkit.parse(file.read_text("utf-8"))
    settings["language_models"] = {name: {"address": address, "model": "tiny"} | more}
    file.write_text(tomlkit.dumps(settings), "utf-8")


def without_learner(project):
    file = project.folder / "config.toml"
    file.write_text(file.read_text("utf-8").replace("enabled = true", "enabled = false"), "utf-8")


def predictions(project, paper, scheme="zones"):
    with project.database.read() as session:
        row = paper_named(session, paper)
        return {x.unit: x for x in read_predictions(session, load_scheme(session, scheme), row.id)}
