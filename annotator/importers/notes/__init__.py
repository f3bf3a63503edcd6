"""Works that are cited in footnotes and endnotes, as in history and law."""
