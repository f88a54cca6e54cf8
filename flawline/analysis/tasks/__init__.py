"""The tasks, a folder each. `catalogue` lists them."""
