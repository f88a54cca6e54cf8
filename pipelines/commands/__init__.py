"""What each command does. Those that return a number return the exit status."""
