"""The pages that sum up the other rooms: the dashboard, the inbox and My work."""
