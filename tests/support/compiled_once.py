"""Every test has its own application and engine. These share what both would compile afresh.

Templates, routes' builders and statements were two fifths of the time of a test of pages.
"""

from flask import Flask
from jinja2 import BytecodeCache
from sqlalchemy import Engine, event
from werkzeug.routing import Rule


class _Templates(BytecodeCache):
    def __init__(self):
        self.known = {}

    def load_bytecode(self, bucket):
        bucket.code = self.known.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.known[bucket.key, bucket.checksum] = bucket.code


class _Statements(dict):
    """SQLAlchemy's keys begin with the engine's own dialect, whose name is enough here."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


class _Route(Rule):
    def _compile_builder(self, append_unknown=True):
        """Put off until an address is built, which for most routes is never."""
        made = []

        def build(rule, *words, **named):
            if not made:
                made.append(Rule._compile_builder(rule, append_unknown))
            return made[0](rule, *words, **named)

        return build


def share_what_is_compiled():
    statements = _Statements()
    Flask.jinja_options = {"bytecode_cache": _Templates()}
    Flask.url_rule_class = _Route

    @event.listens_for(Engine, "engine_connect")
    def share(connection):
        connection.execution_options(compiled_cache=statements)
