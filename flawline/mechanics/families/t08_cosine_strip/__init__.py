"""T08: a clamped cosine strip that snaps under a central force."""
