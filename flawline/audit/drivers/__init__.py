"""Programs that are copied into the sandbox. They use the standard library alone."""
