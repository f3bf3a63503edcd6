"""The `annotator` command."""
