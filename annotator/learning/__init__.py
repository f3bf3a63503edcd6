"""Models that suggest labels and choose what to label next."""
