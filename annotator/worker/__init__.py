"""Processes that train models and run jobs, away from the web server."""
