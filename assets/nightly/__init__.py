"""What a night asks, and the asset that checks it for drift."""
