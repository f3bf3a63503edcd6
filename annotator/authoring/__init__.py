"""Making and editing the texts of schemes and guidelines, and saying what changed in them."""
