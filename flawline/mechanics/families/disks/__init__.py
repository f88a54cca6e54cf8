"""T11 and T12: a spinning elastic-plastic disk, free or shrunk onto a shaft."""
