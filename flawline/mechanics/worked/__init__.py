"""Solutions written as steps, so that the formula which a worked solution prints is the one that gave its number."""
