"""Finds the final answer in a free-text reply. Only a short text is read with its key in sight."""
