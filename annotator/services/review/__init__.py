"""Agreement reports, and the lead's decisions where people differ."""
