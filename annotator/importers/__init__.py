"""Files in, papers and labels out."""
