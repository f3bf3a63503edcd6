"""Bringing papers and labels in from files."""
