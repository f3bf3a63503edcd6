"""Labels exported from other annotation tools."""
