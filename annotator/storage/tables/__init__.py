"""The tables, one module for each group that belongs together."""
