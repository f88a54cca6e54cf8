"""What a figure plots, and whether that is the data."""
