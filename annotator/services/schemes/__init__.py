"""Editing schemes and guidelines, in files and in the browser."""
