"""The hard tasks: a physicist's question, an open method, and traps that show only in the data."""
