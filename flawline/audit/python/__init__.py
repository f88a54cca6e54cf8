"""What can be read from, and done to, Python source without running it."""
