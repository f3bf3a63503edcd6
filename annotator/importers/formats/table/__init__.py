"""Tables of sentences, citations and labels."""
