"""What the labels are for: citation maps, a citation index, summaries and search."""
