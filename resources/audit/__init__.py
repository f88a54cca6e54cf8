"""What the audit needs of the outside world: its store, container engines and prepared packages."""
