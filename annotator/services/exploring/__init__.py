"""Maps, summaries, the citation index and search, and keeping what they read up to date."""
