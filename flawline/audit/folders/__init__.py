"""Tasks that are folders, in the layouts of Harbor and Terminal-Bench."""
