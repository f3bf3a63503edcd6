"""Training models, and storing and reporting what they find."""
