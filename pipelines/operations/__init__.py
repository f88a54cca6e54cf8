"""One module for each thing that a user does. Each takes values, returns a typed result, and prints nothing."""
