"""What the product does, in one package a feature. The web, the worker and commands call these."""
