"""Where a paper's sentences stand on the pages of its PDF."""
