"""Paired comparisons of two collections of replies."""
