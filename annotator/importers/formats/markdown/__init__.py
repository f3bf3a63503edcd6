"""Markdown, with the citations and metadata of pandoc."""
