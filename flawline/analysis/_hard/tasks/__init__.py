"""The hard tasks, a folder each. `catalogue` lists them."""
