"""The baseline of a save: a Flask route on waitress that commits one SQLite row as durably."""

import sqlite3
import sys
import threading

from flask import Flask, request
from waitress.server import create_server


def serve(file: str) -> None:
    app, turn = Flask(__name__), threading.Lock()
    database = sqlite3.connect(file, check_same_thread=False)
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON"):
        database.execute(f"PRAGMA {pragma}")
    database.execute("CREATE TABLE labels (id INTEGER PRIMARY KEY, unit TEXT, label TEXT)")

    @app.post("/api/v1/labels")
    def save() -> dict:
        [sent] = request.json["operations"]
        with turn, database:
            database.execute("INSERT INTO labels (unit, label) VALUES (:unit, :label)", sent)
        return {"results": [{"id": sent["id"], "status": "saved"}]}

    server = create_server(app, host="127.0.0.1", port=0, threads=8)
    print(server.effective_port, flush=True)
    server.run()


if __name__ == "__main__":
    serve(sys.argv[1])
