"""The outside world: models, the ledger, and the stores of splits, manifests and tables."""
