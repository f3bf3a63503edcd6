"""Stored papers: their pages and files, mending, and the review of labels on mended text."""
