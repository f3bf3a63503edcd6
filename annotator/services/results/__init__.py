"""Results: how often each label occurs, counted or estimated."""
