"""What a language model is told, and reading what it answers."""
