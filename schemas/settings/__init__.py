"""What `flawline.toml` may hold."""
