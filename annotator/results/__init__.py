"""A study's results: how often each label occurs, counted or estimated from a sample."""
