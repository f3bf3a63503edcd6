"""What the product does, one module a noun. The web, the worker and the commands call these."""
