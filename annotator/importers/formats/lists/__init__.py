"""Reference lists, which give papers their metadata and are never papers themselves."""
