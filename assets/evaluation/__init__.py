"""A benchmark's seven assets, each in the file of its name, and the planner that says what they have to do."""
