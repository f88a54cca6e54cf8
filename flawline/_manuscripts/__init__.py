"""Checks a user's own manuscript: by rule, and by models whose remarks are then challenged."""
