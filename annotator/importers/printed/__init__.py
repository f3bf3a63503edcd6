"""A stored PDF as it looks: its pages as pictures, and where its letters are on them."""
