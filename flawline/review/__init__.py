"""A person's check of the judges: the blinded sheet, the corrections that come back, and the agreement."""
