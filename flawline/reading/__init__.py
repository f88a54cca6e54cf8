"""Readers of text that people and models wrote: files as they are really saved, numbers, and JSON inside prose."""
