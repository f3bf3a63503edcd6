"""The citation processor: it parses the reference list and finds what cites it."""
