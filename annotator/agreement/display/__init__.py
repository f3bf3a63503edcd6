"""The report as tables, charts and files, drawn from its stored JSON."""
