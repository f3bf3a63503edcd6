"""Label scientific papers with argumentative zones and citation functions."""

__version__ = "0.1.0"
