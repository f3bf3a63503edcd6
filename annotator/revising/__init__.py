"""Changing a stored paper: mends and their undoing, better versions, and further exports of it."""
