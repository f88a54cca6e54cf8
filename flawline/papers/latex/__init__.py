"""LaTeX sources: finding papers, flattening them, and reading their structure."""
