"""What the operating system makes difficult: temporary folders, file names, pipes and limits."""
