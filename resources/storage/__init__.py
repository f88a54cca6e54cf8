"""The data folder: the ledger, manifests, splits, tables and the warehouse."""
