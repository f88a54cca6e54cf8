"""Analysis: an agent carries out a physics data analysis in a sandbox, and each failure gets its cause."""
