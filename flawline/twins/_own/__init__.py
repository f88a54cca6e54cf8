"""What a user writes: the answers of their own problems, and families that draw problems."""
