"""LaTeX sources, with their bibliographies."""
