"""What all rooms build on: the project, its people, papers and schemes, jobs and blindness."""
