"""Reading TeX, for LaTeX papers, BibTeX fields and the mathematics in Markdown."""
