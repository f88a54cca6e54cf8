"""H10: a shallow two-bar arch that yields and may snap through under two blasts."""
