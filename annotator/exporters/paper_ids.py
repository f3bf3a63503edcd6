"""Telling apart papers that share an id, however many millions there are."""

import sqlite3


class PaperIds:
    """The ids that are taken. They are in a temporary database, so memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, tried INT) WITHOUT ROWID")

    def take(self, wanted: str) -> str:
        """With -2, -3 and so on if need be, as in a project. Letter case makes no difference."""
        if self._is_new(wanted):
            return wanted
        key = wanted.casefold()
        (number,) = self._database.execute("SELECT tried FROM ids WHERE id = ?", [key]).fetchone()
        while not self._is_new(name := f"{wanted}-{number + 1}"):
            number += 1
        self._database.execute("UPDATE ids SET tried = ? WHERE id = ?", [number + 1, key])
        return name

    def _is_new(self, name: str) -> bool:
        insert = "INSERT OR IGNORE INTO ids VALUES (?, 1)"
        return bool(self._database.execute(insert, [name.casefold()]).rowcount)

    def close(self) -> None:
        self._database.close()
