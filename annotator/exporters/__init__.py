"""Labelled papers in, corpus files out."""
