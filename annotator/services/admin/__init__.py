"""Making, opening, checking, backing up and restoring a project."""
